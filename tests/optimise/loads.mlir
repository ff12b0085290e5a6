// Each function leaves exactly the loads that its comment explains.
// RUN: tenure-opt --cse %s | FileCheck %s --implicit-check-not='.load' --implicit-check-not=transfer_read
// RUN: tenure-opt --cse %s | mlir-opt-22

memref.global "private" @one : memref<4xi32> = uninitialized
memref.global "private" @two : memref<4xi32> = uninitialized
memref.global "private" constant @table : memref<4xi32> = dense<7>
func.func private @unknown()
func.func private @takes(memref<4xi32>)

// Another global cannot be this one, but an argument can.
// CHECK-LABEL: @globals
// CHECK: %b = memref.load
// CHECK: return %x, %b
func.func @globals(%m: memref<4xi32>, %i: index, %x: i32, %y: i32) -> (i32, i32) {
  %one = memref.get_global @one : memref<4xi32>
  %two = memref.get_global @two : memref<4xi32>
  memref.store %x, %one[%i] : memref<4xi32>
  memref.store %y, %two[%i] : memref<4xi32>
  %a = memref.load %one[%i] : memref<4xi32>
  memref.store %y, %m[%i] : memref<4xi32>
  %b = memref.load %one[%i] : memref<4xi32>
  return %a, %b : i32, i32
}

// An unknown call reaches only what has escaped, and no constant.
// CHECK-LABEL: @escapes
// CHECK: %k = memref.load %table
// CHECK: %b = memref.load %given
// CHECK: return %k, %b, %k
func.func @escapes(%i: index) -> (i32, i32, i32) {
  %table = memref.get_global @table : memref<4xi32>
  %own = memref.alloc() : memref<4xi32>
  %given = memref.alloc() : memref<4xi32>
  call @takes(%given) : (memref<4xi32>) -> ()
  %k = memref.load %table[%i] : memref<4xi32>
  memref.store %k, %own[%i] : memref<4xi32>
  memref.store %k, %given[%i] : memref<4xi32>
  call @unknown() : () -> ()
  %a = memref.load %own[%i] : memref<4xi32>
  %b = memref.load %given[%i] : memref<4xi32>
  %c = memref.load %table[%i] : memref<4xi32>
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @neighbours
// CHECK: return %x, %y
func.func @neighbours(%m: memref<?xi32>, %i: index, %x: i32, %y: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %next = arith.addi %i, %c1 : index
  memref.store %x, %m[%i] : memref<?xi32>
  memref.store %y, %m[%next] : memref<?xi32>
  %a = memref.load %m[%i] : memref<?xi32>
  %b = affine.load %m[symbol(%i) + 1] : memref<?xi32>
  return %a, %b : i32, i32
}

// A stride that is not known may be zero.
// CHECK-LABEL: @unknown_stride
// CHECK: memref.load
func.func @unknown_stride(%m: memref<2xi32, strided<[?]>>, %x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c0] : memref<2xi32, strided<[?]>>
  memref.store %y, %m[%c1] : memref<2xi32, strided<[?]>>
  %a = memref.load %m[%c0] : memref<2xi32, strided<[?]>>
  return %a : i32
}

// CHECK-LABEL: @halves_of_an_arena
// CHECK: return %x
func.func @halves_of_an_arena(%m: memref<32xi8>, %i: index, %j: index, %x: i32, %y: f32) -> i32 {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %low = memref.view %m[%c0][] : memref<32xi8> to memref<4xi32>
  %high = memref.view %m[%c16][] : memref<32xi8> to memref<4xf32>
  linalg.fill ins(%x : i32) outs(%low : memref<4xi32>)
  memref.store %y, %high[%j] : memref<4xf32>
  %a = memref.load %low[%i] : memref<4xi32>
  return %a : i32
}

// The last iteration wrote this iteration's element.
// CHECK-LABEL: @fill_and_the_trip_before
// CHECK: memref.load
func.func @fill_and_the_trip_before(%m: memref<9xi32>, %x: i32) {
  linalg.fill ins(%x : i32) outs(%m : memref<9xi32>)
  affine.for %i = 0 to 8 {
    %a = memref.load %m[%i] : memref<9xi32>
    %b = arith.addi %a, %a : i32
    affine.store %b, %m[%i + 1] : memref<9xi32>
  }
  return
}

// Only a transfer of every lane gives back what was written.
// CHECK-LABEL: @partial_transfers
// CHECK: %a = vector.transfer_read
// CHECK: %b = vector.transfer_read
// CHECK: vector.mask
// CHECK: vector.transfer_read
// CHECK: return %a, %b, %c, %v
func.func @partial_transfers(%m: memref<?xi32>, %i: index, %v: vector<4xi32>, %on: vector<4xi1>, %x: i32)
    -> (vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>) {
  vector.transfer_write %v, %m[%i] {in_bounds = [true]} : vector<4xi32>, memref<?xi32>
  %a = vector.transfer_read %m[%i], %x : memref<?xi32>, vector<4xi32>
  %b = vector.transfer_read %m[%i], %x, %on {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
  %c = vector.mask %on {
    vector.transfer_read %m[%i], %x {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  %d = vector.load %m[%i] : memref<?xi32>, vector<4xi32>
  return %a, %b, %c, %d : vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>
}

// Other threads write between barriers, even to what each thread seems to allocate.
// CHECK-LABEL: @barriers
// CHECK: gpu.barrier
// CHECK: %a = memref.load
// CHECK: %b = memref.load
func.func @barriers(%n: index, %x: i32, %out: memref<2xi32>) {
  %host = memref.alloc() : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %group = memref.alloc() : memref<i32, #gpu.address_space<workgroup>>
    memref.store %x, %host[] : memref<i32>
    memref.store %x, %group[] : memref<i32, #gpu.address_space<workgroup>>
    gpu.barrier
    %a = memref.load %host[] : memref<i32>
    %b = memref.load %group[] : memref<i32, #gpu.address_space<workgroup>>
    memref.store %a, %out[%tx] : memref<2xi32>
    memref.store %b, %out[%ty] : memref<2xi32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @transfer_in_flight
// CHECK: %a = memref.load
// CHECK: %b = memref.load
func.func @transfer_in_flight(%from: memref<4xi32>, %i: index) -> (i32, i32) {
  %to = memref.alloc() : memref<4xi32>
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %from[%i], %to[%i], %i, %tag[%i] : memref<4xi32>, memref<4xi32>, memref<1xi32>
  %a = memref.load %to[%i] : memref<4xi32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  %b = memref.load %to[%i] : memref<4xi32>
  return %a, %b : i32, i32
}

// CHECK-LABEL: @volatile
// CHECK: %a = llvm.load volatile
// CHECK: %b = llvm.load volatile
// CHECK: %c = llvm.load %p atomic acquire
// CHECK: %e = llvm.load %p :
// CHECK: llvm.return %e
llvm.func @volatile(%p: !llvm.ptr) -> i32 {
  %a = llvm.load volatile %p : !llvm.ptr -> i32
  %b = llvm.load volatile %p : !llvm.ptr -> i32
  %c = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
  %d = llvm.load %p atomic unordered {alignment = 4} : !llvm.ptr -> f32
  %e = llvm.load %p : !llvm.ptr -> i32
  llvm.return %e : i32
}
