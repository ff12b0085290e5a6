// Which buffers leave a loop. The driver makes 8 calls, with 12 trips between them.
// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-loop-hoisting --remarks --verify-diagnostics | FileCheck %s 
// RUN: %run-checked %t --buffer-loop-hoisting --buffer-deallocation-pipeline
// AT-MOST: allocs=68

// CHECK-LABEL: @scratch(%
// CHECK-NEXT: %a = memref.alloc() {alignment = 64
// CHECK-NEXT: affine.for
func.func private @scratch(%c: i1, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 3 {
      scf.if %c {
        %a = memref.alloc() {alignment = 64} : !m
        func.call @fill(%a) : (!m) -> ()
        func.call @read(%a) : (!m) -> ()
      }
    }
  }
  return
}

// CHECK-LABEL: @constant_size(%
// CHECK-NEXT: %[[TWO:.*]] = arith.constant 2
// CHECK-NEXT: %a = memref.alloc(%[[TWO]])
// CHECK-NEXT: scf.while
func.func private @constant_size(%n: index) {
  scf.while (%left = %n) : (index) -> index {
    %zero = arith.constant 0 : index
    %more = arith.cmpi ne, %left, %zero : index
    scf.condition(%more) %left : index
  } do {
  ^body(%k: index):
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %a = memref.alloc(%two) : memref<?xi64>
    %view = memref.cast %a : memref<?xi64> to !m
    func.call @fill(%view) : (!m) -> ()
    %next = arith.subi %k, %one : index
    scf.yield %next : index
  }
  return
}

// CHECK-LABEL: @sized_by_outer_loop(%
// CHECK-NEXT: affine.for %i
// CHECK-NEXT: %a = memref.alloc(%i)
// CHECK-NEXT: affine.for %j
func.func private @sized_by_outer_loop(%n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 3 {
      %a = memref.alloc(%i) : memref<?xi64>
    }
  }
  return
}

// The last iteration's buffer is read before the new one is made, so one serves for both.
// CHECK-LABEL: @carried_but_dead(%
// CHECK-NEXT: %new = memref.alloc
func.func private @carried_but_dead(%first: !m, %n: index) {
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !m {
    func.call @read(%old) : (!m) -> ()
    %new = memref.alloc() : !m
    func.call @fill(%new) : (!m) -> ()
    affine.yield %new : !m
  }
  call @read(%last) : (!m) -> ()
  return
}

// CHECK-LABEL: @carried_and_read(%
// CHECK-NEXT: affine.for
func.func private @carried_and_read(%first: !m, %n: index) {
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !m {
    // expected-remark @+1 {{stays in its loop: the next iteration may still use it}}
    %new = memref.alloc() : !m
    func.call @fill(%new) : (!m) -> ()
    func.call @read(%old) : (!m) -> ()
    affine.yield %new : !m
  }
  return
}

func.func private @same(%m: !m) -> !m {
  return %m : !m
}

// CHECK-LABEL: @carried_through_a_call(%
// CHECK-NEXT: affine.for
func.func private @carried_through_a_call(%first: !m, %n: index) {
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !m {
    // expected-remark @+1 {{the next iteration may still use it}}
    %new = memref.alloc() : !m
    func.call @fill(%new) : (!m) -> ()
    func.call @read(%old) : (!m) -> ()
    %passed = func.call @same(%new) : (!m) -> !m
    affine.yield %passed : !m
  }
  return
}

// CHECK-LABEL: @slot(%
// CHECK-NEXT: %a = memref.alloca()
// CHECK-NEXT: affine.for
// CHECK:      %b = memref.alloca(%n)
func.func private @slot(%n: index) {
  affine.for %i = 0 to %n {
    %a = memref.alloca() : !m
    // expected-remark @+1 {{it is on the stack, and its size is not constant}}
    %b = memref.alloca(%n) : memref<?xi64>
    func.call @fill(%a) : (!m) -> ()
    func.call @read(%a) : (!m) -> ()
  }
  return
}

func.func private @test(%c: i1, %n: index) {
  %first = memref.alloc() : !m
  call @fill(%first) : (!m) -> ()
  call @scratch(%c, %n) : (i1, index) -> ()
  call @constant_size(%n) : (index) -> ()
  call @sized_by_outer_loop(%n) : (index) -> ()
  call @carried_but_dead(%first, %n) : (!m, index) -> ()
  call @carried_and_read(%first, %n) : (!m, index) -> ()
  call @carried_through_a_call(%first, %n) : (!m, index) -> ()
  call @slot(%n) : (index) -> ()
  return
}
