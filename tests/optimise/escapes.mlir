// RUN: tenure-opt --cse %s | FileCheck %s

// CHECK-LABEL: @through_a_vector
// CHECK: llvm.store %x
// CHECK: return %r
func.func @through_a_vector(%x: i32, %y: i32) -> i32 {
  %p = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  %v = vector.broadcast %p : !llvm.ptr to vector<2x!llvm.ptr>
  %q = vector.extract %v[1] : !llvm.ptr from vector<2x!llvm.ptr>
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.store %y, %q : i32, !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i32
  return %r : i32
}

func.func private @start(%m: memref<i32>, %go: !async.token, %x: i32) -> !async.token {
  %done = async.execute [%go] {
    memref.store %x, %m[] : memref<i32>
    async.yield
  }
  return %done : !async.token
}

// The task writes after the caller has.
// CHECK-LABEL: @into_a_task_that_outlasts_its_function
// CHECK: return %r
func.func @into_a_task_that_outlasts_its_function(%x: i32, %y: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  %go = async.runtime.create : !async.token
  %done = call @start(%m, %go, %x) : (memref<i32>, !async.token, i32) -> !async.token
  memref.store %y, %m[] : memref<i32>
  async.runtime.set_available %go : !async.token
  async.await %done : !async.token
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}

// CHECK-LABEL: @read_after_the_return
// CHECK: memref.store
func.func @read_after_the_return(%go: !async.token, %x: i32) -> !async.value<i32> {
  %m = memref.alloc() : memref<i32>
  %done, %r = async.execute [%go] -> !async.value<i32> {
    %v = memref.load %m[] : memref<i32>
    async.yield %v : i32
  }
  memref.store %x, %m[] : memref<i32>
  return %r : !async.value<i32>
}

func.func private @tile() -> memref<4xi32> {
  %m = memref.alloc() : memref<4xi32, #gpu.address_space<workgroup>>
  %plain = memref.memory_space_cast %m : memref<4xi32, #gpu.address_space<workgroup>> to memref<4xi32>
  return %plain : memref<4xi32>
}

// CHECK-LABEL: @shared_though_its_type_hides_it
// CHECK: return %r
func.func @shared_though_its_type_hides_it(%i: index, %x: i32) -> i32 {
  %m = call @tile() : () -> memref<4xi32>
  memref.store %x, %m[%i] : memref<4xi32>
  gpu.barrier
  %r = memref.load %m[%i] : memref<4xi32>
  return %r : i32
}

// A cast to another space is the same memory.
// CHECK-LABEL: @two_spaces
// CHECK: return %y, %x
func.func @two_spaces(%m: memref<4xi32, 1>, %x: i32, %y: i32) -> (i32, i32) {
  %plain = memref.memory_space_cast %m : memref<4xi32, 1> to memref<4xi32>
  affine.store %x, %m[0] : memref<4xi32, 1>
  affine.store %x, %m[1] : memref<4xi32, 1>
  affine.store %y, %plain[0] : memref<4xi32>
  %a = affine.load %m[0] : memref<4xi32, 1>
  %b = affine.load %plain[1] : memref<4xi32>
  return %a, %b : i32, i32
}
