// RUN: tenure-opt %s --allow-unregistered-dialect --buffer-deallocation-pipeline 2> %t \
// RUN:   | FileCheck %s --check-prefix=KEPT --implicit-check-not=memref.dealloc
// RUN: FileCheck %s --implicit-check-not=warning: < %t
// RUN: tenure-opt %s --allow-unregistered-dialect --buffer-deallocation-pipeline \
// RUN:   --unknown-ops=borrow \
// RUN:   | FileCheck %s --check-prefix=BORROW --implicit-check-not=memref.dealloc

!m = memref<2xi64>

// KEPT: func.func @stored
func.func @stored(%slot: memref<!m>) {
  %a = memref.alloc() : !m
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'memref.store' may keep it; free it by hand
  memref.store %a, %slot[] : memref<!m>
  // CHECK: :[[@LINE-3]]:{{.*}} note: the buffer comes from here
  memref.store %a, %slot[] : memref<!m>
  return
}

func.func @pointer() -> !llvm.ptr {
  %a = memref.alloc() : !m
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a buffer is never freed
  %address = memref.extract_aligned_pointer_as_index %a : !m -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  return %pointer : !llvm.ptr
}

func.func @tensor() -> tensor<2xi64> {
  %a = memref.alloc() : !m
  %tensor = bufferization.to_tensor %a : !m to tensor<2xi64>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'func.return' may keep it
  return %tensor : tensor<2xi64>
}

func.func @undeclared() {
  %a = memref.alloc() : !m
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'user.op' has no declared {{.*}} --unknown-ops=borrow
  "user.op"(%a) : (!m) -> ()
  // BORROW: "user.op"(%a)
  // BORROW-NEXT: memref.dealloc %a
  return
}

func.func private @keep(%m: !m, %slot: memref<!m>) {
  memref.store %m, %slot[] : memref<!m>
  return
}

func.func @through_a_call(%slot: memref<!m>) {
  %a = memref.alloc() : !m
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} calls a function that may keep it
  call @keep(%a, %slot) : (!m, memref<!m>) -> ()
  return
}

func.func @never_awaited(%to: !m) {
  %a = memref.alloc() : !m
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} await the task on every path
  %token = async.execute {
    memref.copy %a, %to : !m to !m
    async.yield
  }
  return
}
