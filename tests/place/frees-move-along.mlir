// Frees of the input move with their buffer, or go if it becomes a slot.
// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-loop-hoisting --remarks --verify-diagnostics | FileCheck %s 
// RUN: %run-checked %t --buffer-loop-hoisting
// RUN: %run-checked %t --promote-buffers-to-stack
// RUN: %run-checked %t --buffer-hoisting --optimize-allocation-liveness
// AT-MOST: leaks=0

// CHECK-LABEL: @freed_on_each_arm(%
// CHECK-NEXT: %a = memref.alloc
// CHECK-NOT:  memref.dealloc
// CHECK:      } else {
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: return
func.func private @freed_on_each_arm(%c: i1, %n: index) {
  affine.for %i = 0 to %n {
    %a = memref.alloc() : !m
    func.call @fill(%a) : (!m) -> ()
    scf.if %c {
      func.call @read(%a) : (!m) -> ()
      memref.dealloc %a : !m
    } else {
      memref.dealloc %a : !m
    }
  }
  return
}

// CHECK-LABEL: @one_free_for_two(%
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.alloc
// CHECK:      call @fill(%either)
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: memref.dealloc %b
func.func private @one_free_for_two(%c: i1, %n: index) {
  affine.for %i = 0 to %n {
    %either = scf.if %c -> !m {
      %a = memref.alloc() : !m
      scf.yield %a : !m
    } else {
      %b = memref.alloc() : !m
      scf.yield %b : !m
    }
    func.call @fill(%either) : (!m) -> ()
    memref.dealloc %either : !m
  }
  return
}

func.func private @make() -> !m {
  %made = memref.alloc() : !m
  return %made : !m
}

// CHECK-LABEL: @shares_a_free(%
// CHECK-NEXT: affine.for
// CHECK:      memref.dealloc %either
func.func private @shares_a_free(%c: i1, %n: index) {
  affine.for %i = 0 to %n {
    %either = scf.if %c -> !m {
      // expected-remark @+1 {{it shares a free with a buffer that stays}}
      %a = memref.alloc() : !m
      scf.yield %a : !m
    } else {
      %b = func.call @make() : () -> !m
      scf.yield %b : !m
    }
    func.call @fill(%either) : (!m) -> ()
    memref.dealloc %either : !m
  }
  return
}

func.func private @consume(%m: !m) {
  call @fill(%m) : (!m) -> ()
  memref.dealloc %m : !m
  return
}

// CHECK-LABEL: @freed_by_callee(%
// CHECK-NEXT: constant @consume
// CHECK-NEXT: affine.for
func.func private @freed_by_callee(%n: index) {
  %pointer = func.constant @consume : (!m) -> ()
  affine.for %i = 0 to %n {
    // expected-remark @+1 {{its free is left to the program}}
    %a = memref.alloc() : !m
    func.call @consume(%a) : (!m) -> ()
    // expected-remark @+1 {{its free is left to the program}}
    %b = memref.alloc() : !m
    func.call_indirect %pointer(%b) : (!m) -> ()
    // expected-remark @+1 {{it may be resized}}
    %c = memref.alloc() : memref<1xi64>
    %grown = memref.realloc %c : memref<1xi64> to !m
    func.call @fill(%grown) : (!m) -> ()
    memref.dealloc %grown : !m
  }
  return
}

func.func private @test(%c: i1, %n: index) {
  call @freed_on_each_arm(%c, %n) : (i1, index) -> ()
  call @one_free_for_two(%c, %n) : (i1, index) -> ()
  call @shares_a_free(%c, %n) : (i1, index) -> ()
  call @freed_by_callee(%n) : (index) -> ()
  return
}
