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
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'memref.store' puts it in a container, {{.*}} caller; free
  memref.store %a, %slot[] : memref<!m>
  // CHECK: :[[@LINE-3]]:{{.*}} note: the buffer comes from here
  memref.store %a, %slot[] : memref<!m>
  return
}

func.func private @keep(%m: !m, %slot: memref<!m>) {
  memref.store %m, %slot[] : memref<!m>
  return
}

func.func @through_a_call(%slot: memref<!m>) {
  %a = memref.alloc() : !m
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'func.call' puts it in a container
  call @keep(%a, %slot) : (!m, memref<!m>) -> ()
  return
}

func.func @pointer() -> !llvm.ptr {
  %a = memref.alloc() : !m
  %address = memref.extract_aligned_pointer_as_index %a : !m -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'func.return' takes its address out of
  return %pointer : !llvm.ptr
}

func.func private @note(%address: index, %to: memref<index>) {
  memref.store %address, %to[] : memref<index>
  return
}

func.func @stored_address(%to: memref<index>, %all: memref<4xindex>) {
  %a = memref.alloc() : !m
  %a_at = memref.extract_aligned_pointer_as_index %a : !m -> index
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} calls a function that may keep it
  call @note(%a_at, %to) : (index, memref<index>) -> ()
  %b = memref.alloc() : !m
  %b_at = memref.extract_aligned_pointer_as_index %b : !m -> index
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'linalg.fill' takes its address out of
  linalg.fill ins(%b_at : index) outs(%all : memref<4xindex>)
  %c = memref.alloc() : !m
  %c_at = memref.extract_aligned_pointer_as_index %c : !m -> index
  %lanes = vector.broadcast %c_at : index to vector<4xindex>
  %c0 = arith.constant 0 : index
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'vector.store' takes its address out of
  vector.store %lanes, %all[%c0] : memref<4xindex>, vector<4xindex>
  return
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

func.func @never_awaited(%to: !m) {
  %a = memref.alloc() : !m
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} await the task on every path
  %token = async.execute {
    memref.copy %a, %to : !m to !m
    async.yield
  }
  return
}
