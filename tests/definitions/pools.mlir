// RUN: tenure-opt --load-dialect=%S/Inputs/pools.ops %s --buffer-deallocation-pipeline | FileCheck %s

// CHECK-LABEL: @chosen
// CHECK-NEXT: %a = pool.take
// CHECK-NEXT: pool.give %a {bank = "slow"}
// CHECK-NEXT: %b = pool.take
// CHECK-NEXT: pool.give_fast %b {bank = "fast"}
// CHECK-NEXT: %c = memref.alloc
// CHECK-NEXT: pool.release %c
// CHECK-NEXT: %d = memref.alloc
// CHECK-NEXT: pool.release %d
// CHECK-NEXT: %e = memref.alloc
// CHECK-NEXT: pool.unpin %e {pool.kind = "pinned"}
// CHECK-NEXT: %f = memref.alloc
// CHECK-NEXT: memref.dealloc %f :
// CHECK-NEXT: %g = pool.bump
// CHECK-NEXT: return
func.func @chosen() {
  %a = pool.take "slow"() : memref<4xf32>
  %b = pool.take "fast"() : memref<4xf32>
  %c = memref.alloc() : memref<4xf32, 3>
  %d = memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
  %e = memref.alloc() {pool.kind = "pinned"} : memref<4xf32>
  %f = memref.alloc() {pool.kind = "other"} : memref<4xf32, 2>
  %g = pool.bump : memref<4xf32>
  return
}

// CHECK-LABEL: @two_banks_meet
// CHECK:      memref.load %m
// CHECK-NEXT: scf.if %c
// CHECK-NEXT: pool.give %m {bank = "x"}
// CHECK-NEXT: }
// CHECK-NEXT: scf.if
// CHECK-NEXT: pool.give %m {bank = "y"}
func.func @two_banks_meet(%c: i1) -> f32 {
  %m = scf.if %c -> memref<f32> {
    %x = pool.take "x"() : memref<f32>
    scf.yield %x : memref<f32>
  } else {
    %y = pool.take "y"() : memref<f32>
    scf.yield %y : memref<f32>
  }
  %v = memref.load %m[] : memref<f32>
  return %v : f32
}

// CHECK-LABEL: @copied_into_the_pool
// CHECK:      %copy = pool.take "x"(%size)
// CHECK-NEXT: pool.move %copy<%m :
func.func @copied_into_the_pool(%c: i1, %given: memref<?xf32>, %n: index) -> memref<?xf32> {
  %m = scf.if %c -> memref<?xf32> {
    %x = pool.take "x"(%n) : memref<?xf32>
    scf.yield %x : memref<?xf32>
  } else {
    scf.yield %given : memref<?xf32>
  }
  return %m : memref<?xf32>
}

// CHECK-LABEL: @pool_that_cannot_allocate
// CHECK:      %copy = memref.alloc
// CHECK-NEXT: memref.copy %m, %copy
// CHECK-NEXT: pool.return %m
// CHECK-NEXT: return %copy
func.func @pool_that_cannot_allocate() -> memref<4xf32> {
  %m = pool.borrow : memref<4xf32>
  return %m : memref<4xf32>
}

func.func private @elsewhere() -> memref<4xf32, 3>

// CHECK-LABEL: @space_of_a_result
// CHECK:      pool.release %base
func.func @space_of_a_result() {
  %m = call @elsewhere() : () -> memref<4xf32, 3>
  return
}

// CHECK-LABEL: @resized
// CHECK:      %room = memref.alloc() {pool.kind = "pinned"}
// CHECK-NOT:  memref.dealloc
// CHECK:      pool.unpin %base {pool.kind = "pinned"}
func.func @resized() {
  %old = memref.alloc() {pool.kind = "pinned"} : memref<4xf32>
  %new = memref.realloc %old {pool.kind = "pinned"} : memref<4xf32> to memref<8xf32>
  return
}

// CHECK-LABEL: @frees_that_do_more_stay
// CHECK-NEXT: pool.take
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: pool.send_and_give %a
// CHECK-NEXT: pool.consume %b
// CHECK-NEXT: return
func.func @frees_that_do_more_stay() {
  %a = pool.take "x"() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  pool.send_and_give %a {bank = "x"} : memref<4xf32>
  pool.consume %b : memref<4xf32>
  return
}
