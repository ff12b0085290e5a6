// A buffer keeps its bytes for as long as its address is used, in a later iteration too.
// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-loop-hoisting | FileCheck %s
// RUN: %run-checked %t --buffer-loop-hoisting
// RUN: %run-checked %t --promote-buffers-to-stack

func.func private @pointer_to(%m: !m) -> !llvm.ptr {
  %address = memref.extract_aligned_pointer_as_index %m : !m -> index
  %bits = arith.index_cast %address : index to i64
  %p = llvm.inttoptr %bits : i64 to !llvm.ptr
  return %p : !llvm.ptr
}

// CHECK-LABEL: @test(%
// CHECK: %scratch = memref.alloc
// CHECK: scf.for
// CHECK: %carried = memref.alloc
func.func private @test(%c: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : !m
  %first = call @pointer_to(%table) : (!m) -> !llvm.ptr
  scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> (!llvm.ptr) {
    %scratch = memref.alloc() : !m
    %carried = memref.alloc() : !m
    func.call @fill(%scratch) : (!m) -> ()
    %p = func.call @pointer_to(%scratch) : (!m) -> !llvm.ptr
    func.call @fill(%carried) : (!m) -> ()
    %x = llvm.load %p : !llvm.ptr -> i64
    %y = llvm.load %old : !llvm.ptr -> i64
    func.call @mix(%x) : (i64) -> i64
    func.call @mix(%y) : (i64) -> i64
    %new = func.call @pointer_to(%carried) : (!m) -> !llvm.ptr
    scf.yield %new : !llvm.ptr
  }
  return
}
