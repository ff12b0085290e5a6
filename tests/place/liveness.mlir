// No two buffers are needed at once, though the input holds them all.
// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --optimize-allocation-liveness --remarks --verify-diagnostics | FileCheck %s 
// RUN: %run-checked %t --optimize-allocation-liveness
// RUN: %run-checked %t --optimize-allocation-liveness --optimize-allocation-liveness
// AT-MOST: peak=16 leaks=0

// CHECK-LABEL: @straight(%
// CHECK-NEXT: %a = memref.alloc
// CHECK:      call @read(%a)
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a {other.mark}
// CHECK-NEXT: %b = memref.alloc
// CHECK-NEXT: %view = memref.collapse_shape
// CHECK-NEXT: call @fill(%view)
// CHECK-NEXT: memref.dealloc %b
func.func private @straight(%n: index) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : memref<1x2xi64>
  %view = memref.collapse_shape %b [[0, 1]] : memref<1x2xi64> into !m
  call @fill(%a) : (!m) -> ()
  affine.for %i = 0 to %n {
    func.call @read(%a) : (!m) -> ()
  }
  call @fill(%view) : (!m) -> ()
  memref.dealloc %a {other.mark} : !m
  memref.dealloc %b : memref<1x2xi64>
  return
}

func.func private @same(%m: !m) -> !m {
  return %m : !m
}

// CHECK-LABEL: @each_path(%
// CHECK:      cf.cond_br %c, ^more, ^[[EDGE:.*]]
// CHECK:      ^[[EDGE]]:
// CHECK-NEXT: memref.dealloc %a
// CHECK:      call @read(%held)
// CHECK-NEXT: memref.dealloc %a
func.func private @each_path(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  %held = call @same(%a) : (!m) -> !m
  cf.cond_br %c, ^more, ^end
^more:
  call @read(%held) : (!m) -> ()
  cf.br ^end
^end:
  call @straight(%n) : (index) -> ()
  memref.dealloc %a : !m
  return
}

// CHECK-LABEL: @out_of_scope(%
// CHECK: memref.dealloc %either
func.func private @out_of_scope(%c: i1) {
  %either = scf.execute_region -> !m {
    // expected-remark @+1 {{keeps its free where it is: it is out of scope where it is last used}}
    %a = memref.alloc() : !m
    scf.yield %a : !m
  }
  call @fill(%either) : (!m) -> ()
  memref.dealloc %either : !m
  return
}

// The program knows that the choice is not the buffer that it has freed.
// CHECK-LABEL: @knows_better(%
// CHECK:      memref.dealloc %a
// CHECK-NEXT: call @straight
func.func private @knows_better(%n: index) {
  %never = arith.constant false
  %table = memref.get_global @table : !m
  %a = memref.alloc() : !m
  %either = arith.select %never, %a, %table : !m
  memref.dealloc %a : !m
  call @straight(%n) : (index) -> ()
  call @read(%either) : (!m) -> ()
  return
}

func.func private @test(%c: i1, %n: index) {
  call @each_path(%c, %n) : (i1, index) -> ()
  call @out_of_scope(%c) : (i1) -> ()
  call @knows_better(%n) : (index) -> ()
  return
}
