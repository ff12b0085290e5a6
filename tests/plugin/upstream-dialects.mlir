// Buffers under MLIR's other dialects, with no definition file.
// RUN: %plugin-frees %s --verify-diagnostics | FileCheck %s --implicit-check-not=memref.dealloc --check-prefixes=CHECK,LATE
// RUN: %plugin %s -p 'builtin.module(tenure{passes=buffer-deallocation-pipeline trust=arm_sme,nvgpu,mpi})' \
// RUN:   --verify-diagnostics | FileCheck %s --implicit-check-not=memref.dealloc --check-prefixes=CHECK,EARLY

// CHECK-LABEL: @tiles
// CHECK: arm_sme.tile_load
// EARLY-NEXT: memref.dealloc
// CHECK: arm_sme.tile_store
// LATE-NEXT: memref.dealloc
// CHECK-NEXT: memref.dealloc
func.func @tiles(%n: index, %i: index) {
  %from = memref.alloc(%n, %n) : memref<?x?xi32>
  %tile = arm_sme.tile_load %from[%i, %i] : memref<?x?xi32>, vector<[4]x[4]xi32>
  %to = memref.alloc(%n, %n) : memref<?x?xi32>
  arm_sme.tile_store %tile, %to[%i, %i] : memref<?x?xi32>, vector<[4]x[4]xi32>
  return
}

// CHECK-LABEL: @matrices
// CHECK: nvgpu.ldmatrix
// EARLY-NEXT: memref.dealloc
// CHECK: nvgpu.warpgroup.mma.store
// LATE-NEXT: memref.dealloc
// CHECK-NEXT: memref.dealloc
!sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x128xf32>>
func.func @matrices(%i: index, %sums: !sums) -> vector<4x2xf16> {
  %from = memref.alloc() : memref<128x128xf16, 3>
  %v = nvgpu.ldmatrix %from[%i, %i] {transpose = false, numTiles = 4 : i32} : memref<128x128xf16, 3> -> vector<4x2xf16>
  %to = memref.alloc() : memref<64x128xf32, 3>
  nvgpu.warpgroup.mma.store %sums, %to : !sums to memref<64x128xf32, 3>
  return %v : vector<4x2xf16>
}

// This copy lists its effects, but they go on until a wait that does not name the buffers.
// CHECK-LABEL: @copy_in_flight
func.func @copy_in_flight(%i: index, %to: memref<128xf32, 3>) {
  // expected-note @below {{}}
  %from = memref.alloc() : memref<128xf32>
  // expected-warning @below {{never}}
  %token = nvgpu.device_async_copy %from[%i], %to[%i], 4 : memref<128xf32> to memref<128xf32, 3>
  %group = nvgpu.device_async_create_group %token
  nvgpu.device_async_wait %group
  return
}

// CHECK-LABEL: @descriptor
!map = !nvgpu.tensormap.descriptor<tensor = memref<32x32xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @descriptor(%n: index) -> !map {
  // expected-note @below {{}}
  %a = memref.alloc() : memref<64x64xf32>
  %unranked = memref.cast %a : memref<64x64xf32> to memref<*xf32>
  // expected-warning @below {{never}}
  %map = nvgpu.tma.create.descriptor %unranked box[%n, %n] : memref<*xf32> -> !map
  return %map : !map
}

// CHECK-LABEL: @request
func.func @request(%n: i32) {
  %world = mpi.comm_world : !mpi.comm
  // expected-note @below {{}}
  %a = memref.alloc() : memref<64xf32>
  // expected-warning @below {{never}}
  %request = mpi.isend(%a, %n, %n, %world) : memref<64xf32>, i32, i32 -> !mpi.request
  mpi.wait(%request) : !mpi.request
  return
}
