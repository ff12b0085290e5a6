// RUN: %roundtrip %s --allow-unregistered-dialect
// RUN: tenure-opt %s --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func.func @kept(%flag: i1, %a-b.c$: i32) -> i32 {
func.func @kept(%flag: i1, %a-b.c$: i32) -> i32 {
  // CHECK-NEXT: %pair:2, %42 = "my.three"()
  %pair:2, %42 = "my.three"() : () -> (i32, i32, i32)
  // CHECK-NEXT: cf.cond_br %flag, ^done(%pair#1 : i32), ^other
  cf.cond_br %flag, ^done(%pair#1 : i32), ^other
// CHECK-NEXT: ^other:
^other:
  // CHECK-NEXT: cf.br ^done(%42 : i32)
  cf.br ^done(%42 : i32)
// CHECK-NEXT: ^done(%answer: i32):
^done(%answer: i32):
  return %answer : i32
}

// CHECK-LABEL: func.func @siblings_share_a_name
// CHECK-COUNT-2: %t = "my.one"()
func.func @siblings_share_a_name(%flag: i1) {
  scf.if %flag {
    %t = "my.one"() : () -> i32
  } else {
    %t = "my.one"() : () -> i32
  }
  return
}

// CHECK-LABEL: func.func @"an unnamed result"
// CHECK-NEXT: {{^ *(%[1-9a-z][a-z0-9_]* = )?}}"my.one"()
// CHECK-NEXT: %0 = "my.one"()
func.func @"an unnamed result"() {
  "my.one"() : () -> i32
  %0 = "my.one"() : () -> i32
  return
}
