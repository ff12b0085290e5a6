// A buffer that the input or a callee frees on some paths is freed on the others.
// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s
// RUN: %run-checked %t
// RUN: %run-checked %t --buffer-deallocation-pipeline --buffer-deallocation-pipeline
// RUN: %run-checked %t --tenure-pipeline

// CHECK-LABEL: func.func private @reject(
// CHECK: memref.dealloc %m
// CHECK-LABEL: func.func private @reject_borrowing(
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func private @reject(%m: !m, %bad: i1) {
  func.call @use(%m) : (!m) -> ()
  scf.if %bad {
    memref.dealloc %m : !m
  }
  return
}

func.func private @reject_later(%m: !m, %bad: i1, %n: index) {
  %c1 = arith.constant 1 : index
  %now = arith.cmpi ult, %n, %c1 : index
  scf.if %now {
    func.call @reject(%m, %bad) : (!m, i1) -> ()
  } else {
    %less = arith.subi %n, %c1 : index
    func.call @reject_later(%m, %bad, %less) : (!m, i1, index) -> ()
  }
  return
}

// CHECK-LABEL: @owners(%
func.func private @owners(%c: i1, %n: index) {
  %true = arith.constant true
  %a = memref.alloc() : !m
  // CHECK: call @reject_later_borrowing(%a
  // CHECK-NEXT: memref.dealloc %a
  call @reject_later(%a, %c, %n) : (!m, i1, index) -> ()
  %manual = memref.alloc() {bufferization.manual_deallocation} : !m
  // CHECK: call @reject(%manual
  // CHECK-NOT: memref.dealloc
  // CHECK: return
  call @reject(%manual, %true) : (!m, i1) -> ()
  return
}

// The test around the free shows that it never takes the argument, so no copy is needed.
// CHECK-LABEL: func.func @guarded(
// CHECK-NOT: @guarded_borrowing
func.func @guarded(%m: !m, %c: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %true = arith.constant true
  %last, %is_new = scf.for %i = %c0 to %n step %c1
      iter_args(%old = %m, %was_new = %false) -> (!m, i1) {
    %new = memref.alloc() : !m
    memref.copy %old, %new : !m to !m
    scf.yield %new, %true : !m, i1
  }
  func.call @use(%last) : (!m) -> ()
  %frees = arith.andi %c, %is_new : i1
  scf.if %frees {
    memref.dealloc %last : !m
  }
  return
}

// Here the test says the opposite, so the free stays for callers that the pass does not see.
// CHECK-LABEL: func.func private @frees_the_argument(
// CHECK: scf.if %c {
// CHECK-NEXT: } else {
// CHECK-NEXT: memref.dealloc %either
func.func private @frees_the_argument(%m: !m, %c: i1) {
  %table = memref.get_global @table : !m
  %either = arith.select %c, %table, %m : !m
  func.call @use(%either) : (!m) -> ()
  scf.if %c {
  } else {
    memref.dealloc %either : !m
  }
  return
}

func.func private @consume(%m: !m) {
  memref.dealloc %m : !m
  return
}

// CHECK-LABEL: @handed_over(%
func.func private @handed_over(%c: i1) {
  %always = memref.alloc() : !m
  // CHECK: call @consume(%always)
  call @consume(%always) : (!m) -> ()
  %sometimes = memref.alloc() : !m
  scf.if %c {
    // CHECK: call @consume_borrowing(%sometimes)
    func.call @consume(%sometimes) : (!m) -> ()
  }
  return
}

func.func private @heap_or_stack(%c: i1, %n: index) {
  %slot = memref.alloca() : !m
  %work = scf.if %c -> !m {
    %new = memref.alloc() : !m
    scf.yield %new : !m
  } else {
    scf.yield %slot : !m
  }
  func.call @fill(%work) : (!m) -> ()
  %odd = arith.index_cast %n : index to i1
  %frees = arith.andi %c, %odd : i1
  cf.cond_br %frees, ^early, ^late
^early:
  memref.dealloc %work : !m
  return
^late:
  func.call @use(%work) : (!m) -> ()
  return
}

func.func private @test(%c: i1, %n: index) {
  call @owners(%c, %n) : (i1, index) -> ()
  call @handed_over(%c) : (i1) -> ()
  call @heap_or_stack(%c, %n) : (i1, index) -> ()
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  call @guarded(%a, %c, %n) : (!m, i1, index) -> ()
  call @frees_the_argument(%a, %c) : (!m, i1) -> ()
  return
}
