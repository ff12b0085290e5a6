// An allocation that could fail is never made where the input did not make it.
// RUN: tenure-opt %s --buffer-loop-hoisting --buffer-hoisting | FileCheck %s
// RUN: tenure-opt %s --plan-memory=report=false | FileCheck %s --check-prefix=PLAN
// RUN: %run-checked %s --buffer-loop-hoisting --buffer-hoisting --buffer-deallocation-pipeline
// RUN: %run-checked %s --buffer-deallocation-pipeline --buffer-hoisting --buffer-loop-hoisting
// RUN: %run-checked %s --plan-memory --buffer-deallocation-pipeline
// RUN: %run-checked %s --tenure-pipeline
// AT-MOST: peak=256

!m = memref<?xi64>
!huge = memref<1000000000000xi64>

memref.global "private" @sum : memref<i64> = dense<0>
memref.global @sizes : memref<2xindex> = dense<[-3, 2]>

func.func private @use(%m: !m) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : !m
  %size = arith.index_cast %n : index to i64
  memref.store %size, %m[%c0] : !m
  %sum = memref.get_global @sum : memref<i64>
  %old = memref.load %sum[] : memref<i64>
  %new = arith.addi %old, %size : i64
  memref.store %new, %sum[] : memref<i64>
  return
}

// The outer loop's test comes last.
// CHECK-LABEL: @guarded(
// CHECK:      %[[INNER:.*]] = arith.cmpi ult, %{{.*}}, %trips : i32
// CHECK-NEXT: %[[SOME:.*]] = arith.select %[[INNER]], %n, %[[ZERO:.*]] : index
// CHECK:      %[[OUTER:.*]] = arith.cmpi slt, %{{.*}}, %n : index
// CHECK-NEXT: %[[SIZE:.*]] = arith.select %[[OUTER]], %[[SOME]], %[[ZERO]]
// CHECK-NEXT: %a = memref.alloc(%[[SIZE]])
// CHECK-NEXT: affine.for
func.func private @guarded(%n: index, %trips: i32) {
  affine.for %i = 0 to %n {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.for unsigned %j = %zero to %trips step %one : i32 {
      %a = memref.alloc(%n) : !m
      func.call @use(%a) : (!m) -> ()
    }
  }
  return
}

// CHECK-LABEL: @test_first(
// CHECK:      } do {
// CHECK:      %a = memref.alloc(%n)
func.func private @test_first(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi slt, %i, %n : index
    scf.condition(%more) %i : index
  } do {
  ^body(%k: index):
    %a = memref.alloc(%n) : !m
    func.call @use(%a) : (!m) -> ()
    %next = arith.addi %k, %c1 : index
    scf.yield %next : index
  }
  return
}

// CHECK-LABEL: @branches(
// CHECK:      %sure = memref.alloc(%two)
// CHECK-NEXT: cf.br
// CHECK:      cf.cond_br
// CHECK:      %unsure = memref.alloc(%n)
func.func private @branches(%n: index, %two: index) {
  %c0 = arith.constant 0 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %sure = memref.alloc(%two) : !m
  call @use(%sure) : (!m) -> ()
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  %unsure = memref.alloc(%n) : !m
  call @use(%unsure) : (!m) -> ()
  %next = arith.addi %i, %two : index
  cf.br ^head(%next : index)
^done:
  return
}

// CHECK-LABEL: @asserted(
// CHECK:      cf.assert
// CHECK-NEXT: %a = memref.alloc(%n)
func.func private @asserted(%n: index, %ok: i1) {
  affine.for %i = 0 to 2 {
    cf.assert %ok, "bad size"
    %a = memref.alloc(%n) : !m
    func.call @use(%a) : (!m) -> ()
  }
  return
}

// CHECK-LABEL: @merged(
// CHECK:      scf.if
// CHECK-NEXT: %a = memref.alloc(%n)
func.func private @merged(%n: index, %two: index) {
  %is_valid = arith.cmpi sge, %n, %two : index
  %m = scf.if %is_valid -> !m {
    %a = memref.alloc(%n) : !m
    scf.yield %a : !m
  } else {
    %b = memref.alloc(%two) : !m
    scf.yield %b : !m
  }
  call @use(%m) : (!m) -> ()
  return
}

// CHECK-LABEL: @huge(
// CHECK:      affine.for
// CHECK-NEXT: %a = memref.alloc()
// PLAN-LABEL: @huge(
// PLAN:       arith.select %runs
// PLAN:       %arena = memref.alloc(%
func.func private @huge(%never: index) {
  affine.for %i = 0 to %never {
    %a = memref.alloc() : !huge
    %any = memref.cast %a : !huge to !m
    func.call @use(%any) : (!m) -> ()
  }
  %c2 = arith.constant 2 : index
  %b = memref.alloc(%c2) : !m
  call @use(%b) : (!m) -> ()
  %c = memref.alloc(%c2) : !m
  call @use(%c) : (!m) -> ()
  return
}

func.func @main() -> i64 {
  %sizes = memref.get_global @sizes : memref<2xindex>
  %negative = affine.load %sizes[0] : memref<2xindex>
  %two = affine.load %sizes[1] : memref<2xindex>
  %true = arith.constant true
  affine.for %i = 0 to 2 {
    %n = affine.load %sizes[%i] : memref<2xindex>
    %trips = arith.index_cast %two : index to i32
    func.call @guarded(%n, %trips) : (index, i32) -> ()
    func.call @test_first(%n) : (index) -> ()
    func.call @branches(%n, %two) : (index, index) -> ()
    func.call @merged(%n, %two) : (index, index) -> ()
  }
  call @asserted(%two, %true) : (index, i1) -> ()
  call @huge(%negative) : (index) -> ()
  %sum = memref.get_global @sum : memref<i64>
  %result = memref.load %sum[] : memref<i64>
  return %result : i64
}
