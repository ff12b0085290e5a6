// Each function leaves exactly the writes that are listed.
// RUN: tenure-opt --cse %s | FileCheck %s --implicit-check-not=.store --implicit-check-not=.fill \
// RUN:   --implicit-check-not=.copy --implicit-check-not=.alloc

func.func private @unknown()

// CHECK-LABEL: @overwritten_on_every_path
// CHECK: memref.store %y
// CHECK: linalg.fill
func.func @overwritten_on_every_path(%m: memref<4xi32>, %i: index, %p: i1, %x: i32, %y: i32) {
  memref.store %x, %m[%i] : memref<4xi32>
  scf.if %p {
    memref.store %y, %m[%i] : memref<4xi32>
  } else {
    linalg.fill ins(%y : i32) outs(%m : memref<4xi32>)
  }
  return
}

// CHECK-LABEL: @seen_by_a_call_or_the_caller
// CHECK-COUNT-3: memref.store
func.func @seen_by_a_call_or_the_caller(%m: memref<i32>, %p: i1, %x: i32, %y: i32, %z: i32) {
  memref.store %x, %m[] : memref<i32>
  call @unknown() : () -> ()
  memref.store %y, %m[] : memref<i32>
  scf.if %p {
    memref.store %z, %m[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @read_by_the_next_trip
// CHECK: memref.alloca
// CHECK: affine.store
func.func @read_by_the_next_trip(%x: i32) -> i32 {
  %m = memref.alloca() : memref<9xi32>
  %r = affine.for %i = 0 to 8 iter_args(%sum = %x) -> i32 {
    affine.store %sum, %m[%i + 1] : memref<9xi32>
    %a = affine.load %m[%i] : memref<9xi32>
    affine.yield %a : i32
  }
  return %r : i32
}

// CHECK-LABEL: @returned_on_one_path
// CHECK: memref.alloc
// CHECK: memref.store %x
func.func @returned_on_one_path(%other: memref<i32>, %p: i1, %x: i32, %y: i32) -> memref<i32> {
  %m = memref.alloc() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  cf.cond_br %p, ^give, ^drop
^give:
  return %m : memref<i32>
^drop:
  memref.store %y, %m[] : memref<i32>
  return %other : memref<i32>
}

// CHECK-LABEL: @puts_back_what_it_read
// CHECK-NEXT: return
func.func @puts_back_what_it_read(%m: memref<i32>) {
  %a = memref.load %m[] : memref<i32>
  memref.store %a, %m[] : memref<i32>
  return
}

// CHECK-LABEL: @chain_of_unread_buffers
// CHECK-NEXT: return
func.func @chain_of_unread_buffers(%in: memref<4x4xf32>) {
  %a = memref.alloc() : memref<4x4xf32>
  %b = memref.alloc() : memref<4x4xf32>
  memref.copy %in, %a : memref<4x4xf32> to memref<4x4xf32>
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%b : memref<4x4xf32>)
  memref.dealloc %a : memref<4x4xf32>
  memref.dealloc %b : memref<4x4xf32>
  return
}

// The task may run after the second store.
// CHECK-LABEL: @written_by_a_task
// CHECK: memref.alloc
// CHECK-COUNT-2: memref.store
func.func @written_by_a_task(%gate: !async.token, %x: i32, %y: i32) -> i32 {
  %m = memref.alloc() : memref<i32>
  %done = async.execute [%gate] {
    memref.store %x, %m[] : memref<i32>
    async.yield
  }
  memref.store %y, %m[] : memref<i32>
  async.runtime.set_available %gate : !async.token
  async.await %done : !async.token
  %a = memref.load %m[] : memref<i32>
  return %a : i32
}

// CHECK-LABEL: @masked_write_hides_nothing
// CHECK: vector.store
// CHECK: vector.transfer_write
func.func @masked_write_hides_nothing(%m: memref<4xi32>, %v: vector<4xi32>, %w: vector<4xi32>, %on: vector<4xi1>) {
  %c0 = arith.constant 0 : index
  vector.store %v, %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.mask %on {
    vector.transfer_write %w, %m[%c0] {in_bounds = [true]} : vector<4xi32>, memref<4xi32>
  } : vector<4xi1>
  return
}
