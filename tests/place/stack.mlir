// Where slots are made. Only the buffers that have a remark reach the heap.
// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --promote-buffers-to-stack --remarks --verify-diagnostics | FileCheck %s 
// RUN: %run-checked %t --promote-buffers-to-stack --buffer-deallocation-pipeline
// AT-MOST: allocs=32

// CHECK-LABEL: @in_place(%
// CHECK-NEXT: scf.if
// CHECK-NEXT: %a = memref.alloca() {alignment = 64
func.func private @in_place(%c: i1) {
  %either = scf.if %c -> !m {
    %a = memref.alloc() {alignment = 64} : !m
    func.call @fill(%a) : (!m) -> ()
    scf.yield %a : !m
  } else {
    %table = memref.get_global @table : !m
    scf.yield %table : !m
  }
  call @read(%either) : (!m) -> ()
  return
}

// A slot for each iteration would take 100 MB.
// CHECK-LABEL: @long_loop(
// CHECK-NEXT: %a = memref.alloca
func.func private @long_loop() {
  affine.for %i = 0 to 100000 {
    %a = memref.alloc() : memref<128xi64>
    %value = arith.index_cast %i : index to i64
    affine.store %value, %a[0] : memref<128xi64>
    %back = affine.load %a[0] : memref<128xi64>
    func.call @mix(%back) : (i64) -> i64
  }
  return
}

// CHECK-LABEL: @carried(%
// CHECK-NEXT: %first = memref.alloca
// CHECK:      %new = memref.alloc()
func.func private @carried(%n: index) {
  %first = memref.alloc() : !m
  call @fill(%first) : (!m) -> ()
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !m {
    // expected-remark @+1 {{stays on the heap: the next iteration may still use it}}
    %new = memref.alloc() : !m
    func.call @fill(%new) : (!m) -> ()
    func.call @read(%old) : (!m) -> ()
    affine.yield %new : !m
  }
  return
}

func.func private @recursive(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  // expected-remark @+1 {{the stack would grow with the depth of recursion}}
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  %more = arith.cmpi ne, %n, %zero : index
  scf.if %more {
    %less = arith.subi %n, %one : index
    func.call @recursive(%less) : (index) -> ()
  }
  call @read(%a) : (!m) -> ()
  return
}

func.func private @test(%c: i1, %n: index) {
  call @in_place(%c) : (i1) -> ()
  call @long_loop() : () -> ()
  call @carried(%n) : (index) -> ()
  call @recursive(%n) : (index) -> ()
  return
}
