// RUN: tenure-opt --cse %s | FileCheck %s

// Without its start, the store would be to a slot that another may have taken over.
// CHECK-LABEL: @started_again
// CHECK: scf.if
// CHECK-NEXT: lifetime.start
// CHECK-NEXT: llvm.store
func.func @started_again(%c: i1, %x: i32) {
  %p = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  llvm.intr.lifetime.end %p : !llvm.ptr
  scf.if %c {
    llvm.intr.lifetime.start %p : !llvm.ptr
    llvm.store volatile %x, %p : i32, !llvm.ptr
  } else {
    llvm.intr.lifetime.start %p : !llvm.ptr
    %v = llvm.load volatile %p : !llvm.ptr -> i32
  }
  return
}

// CHECK-LABEL: @never_read
// CHECK-NEXT: return
func.func @never_read(%x: i32) {
  %p = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.intr.lifetime.end %p : !llvm.ptr
  return
}
