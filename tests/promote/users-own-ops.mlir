// RUN: tenure-opt --load-dialect %S/Inputs/toy.ops --mem2reg --remarks --verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @loop
// CHECK-NEXT: %[[LAST:.*]] = "toy.repeat"(%x) ({
// CHECK-NEXT: ^{{.*}}(%[[OLD:.*]]: i32):
// CHECK-NEXT: %new = arith.addi %[[OLD]], %x
// CHECK-NEXT: "toy.next"(%new)
// CHECK: return %[[LAST]]
func.func @loop(%x: i32) -> i32 {
  %v = "toy.variable"() : () -> !toy.cell
  "toy.set"(%x, %v) : (i32, !toy.cell) -> ()
  "toy.repeat"() ({
    %old = "toy.get"(%v) : (!toy.cell) -> i32
    %new = arith.addi %old, %x : i32
    "toy.set"(%new, %v) : (i32, !toy.cell) -> ()
    "toy.next"() : () -> ()
  }) : () -> ()
  %r = "toy.get"(%v) : (!toy.cell) -> i32
  return %r : i32
}

func.func @stays(%x: i32) {
  // expected-remark @+1 {{'toy.set' writes it in a region that cannot pass a new value on}}
  %looped = "toy.variable"() : () -> !toy.cell
  "toy.forever"() ({
    // expected-note @+1 {{here}}
    "toy.set"(%x, %looped) : (i32, !toy.cell) -> ()
    "toy.next"() : () -> ()
  }) : () -> ()
  %a = "toy.get"(%looped) : (!toy.cell) -> i32

  // expected-remark @+1 {{'toy.get' is volatile, or has effects besides its access}}
  %logged = "toy.variable"() : () -> !toy.cell
  // expected-note @+1 {{here}}
  %b = "toy.get"(%logged) <{logged}> : (!toy.cell) -> i32

  // expected-remark @+1 {{accesses it as another type}}
  %punned = "toy.variable"() : () -> !toy.cell
  // expected-note @+1 {{here}}
  "toy.set"(%x, %punned) : (i32, !toy.cell) -> ()
  %c = "toy.get"(%punned) : (!toy.cell) -> f32
  return
}
