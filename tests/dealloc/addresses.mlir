// An address that only reaches accesses and functions that keep nothing is a view of its buffer.
// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: %run-checked %t
// RUN: %run-checked %t --buffer-deallocation-pipeline --buffer-deallocation-pipeline
// RUN: %run-checked %t --tenure-pipeline

llvm.func @bzero(!llvm.ptr {llvm.nocapture}, i64)
llvm.func @memset(!llvm.ptr, i32, i64) -> !llvm.ptr
llvm.func @getpid() -> i32
llvm.func @free(!llvm.ptr)

func.func private @pointer_to(%m: !m) -> !llvm.ptr {
  %address = memref.extract_aligned_pointer_as_index %m : !m -> index
  %bits = arith.index_cast %address : index to i64
  %p = llvm.inttoptr %bits : i64 to !llvm.ptr
  return %p : !llvm.ptr
}

func.func private @peek(%p: !llvm.ptr) {
  %x = llvm.load %p : !llvm.ptr -> i64
  call @mix(%x) : (i64) -> i64
  return
}

// Each call swaps the two, so only the fixed point shows that either may come back.
func.func private @either(%n: index, %p: !llvm.ptr, %q: !llvm.ptr) -> !llvm.ptr {
  %c1 = arith.constant 1 : index
  %ends = arith.cmpi ult, %n, %c1 : index
  cf.cond_br %ends, ^done(%p : !llvm.ptr), ^again
^again:
  %less = arith.subi %n, %c1 : index
  %r = call @either(%less, %q, %p) : (index, !llvm.ptr, !llvm.ptr) -> !llvm.ptr
  cf.br ^done(%r : !llvm.ptr)
^done(%result: !llvm.ptr):
  return %result : !llvm.ptr
}

// CHECK-LABEL: @through_callees(%
func.func private @through_callees(%n: index) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  call @fill(%b) : (!m) -> ()
  %p = call @pointer_to(%a) : (!m) -> !llvm.ptr
  %q = call @pointer_to(%b) : (!m) -> !llvm.ptr
  %r = call @either(%n, %p, %q) : (index, !llvm.ptr, !llvm.ptr) -> !llvm.ptr
  // CHECK-NOT: memref.dealloc
  // CHECK: call @peek
  // CHECK-NEXT: memref.dealloc
  // CHECK-NEXT: memref.dealloc
  call @peek(%r) : (!llvm.ptr) -> ()
  return
}

// CHECK-LABEL: @induction_variable()
func.func private @induction_variable() {
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  %begin = memref.extract_aligned_pointer_as_index %a : !m -> index
  %end = arith.addi %begin, %c16 : index
  %last = scf.for %at = %begin to %end step %c8 iter_args(%old = %c8) -> (index) {
    scf.yield %at : index
  }
  %bits = arith.index_cast %last : index to i64
  %p = llvm.inttoptr %bits : i64 to !llvm.ptr
  // CHECK-NOT: memref.dealloc
  // CHECK: call @peek
  // CHECK-NEXT: memref.dealloc %a
  call @peek(%p) : (!llvm.ptr) -> ()
  return
}

// CHECK-LABEL: @external()
func.func private @external() {
  %byte = arith.constant 1 : i32
  %bytes = arith.constant 16 : i64
  %lent = memref.alloc() : !m
  %exposed = memref.alloc() : !m
  %p = call @pointer_to(%lent) : (!m) -> !llvm.ptr
  %q = call @pointer_to(%exposed) : (!m) -> !llvm.ptr
  // CHECK: llvm.call @bzero
  // CHECK-NEXT: memref.dealloc %lent
  llvm.call @bzero(%p, %bytes) : (!llvm.ptr, i64) -> ()
  %same = llvm.call @memset(%q, %byte, %bytes) : (!llvm.ptr, i32, i64) -> !llvm.ptr
  call @peek(%same) : (!llvm.ptr) -> ()
  // CHECK: llvm.call @getpid
  // CHECK-NEXT: memref.dealloc %exposed
  llvm.call @getpid() : () -> i32
  return
}

// CHECK-LABEL: @given_back()
// CHECK-NOT: memref.dealloc
func.func @given_back() {
  %a = memref.alloc() : !m
  %p = call @pointer_to(%a) : (!m) -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  return
}

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  call @through_callees(%n) : (index) -> ()
  call @induction_variable() : () -> ()
  call @external() : () -> ()
  return
}
