// RUN: %dump-records %mlir-include/mlir/Dialect/NVGPU/IR/NVGPUOps.td | %tenure import --dialect=nvgpu -o %t.ops 2> %t.summary
// RUN: FileCheck %s --check-prefix=SUMMARY < %t.summary
// RUN: %roundtrip %s --load-dialect=%t.ops
// RUN: tenure-opt --load-dialect=%t.ops %s --split-input-file | FileCheck %s
// RUN: tenure-opt --load-dialect=%t.ops %s --split-input-file --cse --buffer-deallocation-pipeline \
// RUN:   | mlir-opt-22 --split-input-file | FileCheck %s --check-prefix=PASSES

// SUMMARY: nvgpu: 24 ops, 24 with custom syntax, 9 with declared effects

// CHECK-LABEL: func @matrices
// CHECK: nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
// CHECK: nvgpu.rcp %v{rounding = approx, ftz} : vector<32x16xf32>
func.func @matrices(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf16>, %meta: vector<2xi16>, %v: vector<32x16xf32>) {
  %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  %e = nvgpu.mma.sp.sync(%a, %a, %c) metadata(%meta) {mmaShape = [16, 8, 32], sparsitySelector = 1 : i32}
      : (vector<4x2xf16>, vector<4x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  %r = nvgpu.rcp %v {rounding = approx, ftz} : vector<32x16xf32>
  return
}

// -----

// MLIR leaves out the start of these types when it prints them.
!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>
!map = !nvgpu.tensormap.descriptor<tensor = memref<32x32xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @barriers(%i: index, %p: i1, %mask: i16, %map: !map, %tile: memref<32x32xf32, 3>) {
  %b = nvgpu.mbarrier.create -> !barriers
  nvgpu.mbarrier.init %b[%i], %i, predicate = %p : !barriers
  nvgpu.tma.async.load %map[%i, %i], %b[%i] to %tile multicast_mask = %mask : !map, !barriers -> memref<32x32xf32, 3>
  %token = nvgpu.mbarrier.arrive %b[%i] : !barriers -> !nvgpu.mbarrier.token
  %done = nvgpu.mbarrier.test.wait %b[%i], %token : !barriers, !nvgpu.mbarrier.token
  nvgpu.tma.async.store %tile to %map[%i, %i], predicate = %p : memref<32x32xf32, 3> -> !map
  return
}

// -----

// With no tokens, the custom form would take the next op's result for one.
// CHECK-LABEL: func @empty_group
// CHECK-NEXT: %none = "nvgpu.device_async_create_group"()
// CHECK-NEXT: %all = nvgpu.device_async_create_group %none
func.func @empty_group() {
  %none = "nvgpu.device_async_create_group"() : () -> !nvgpu.device.async.token
  %all = nvgpu.device_async_create_group %none
  nvgpu.device_async_wait %all {numGroups = 1 : i32}
  return
}

// -----

// Reads merge until something may write, and the buffer is freed after the last.
// PASSES-LABEL: func @reads
// PASSES: %[[FIRST:.*]] = nvgpu.ldmatrix
// PASSES-NEXT: memref.store
// PASSES-NEXT: %[[SECOND:.*]] = nvgpu.ldmatrix
// PASSES-NEXT: memref.dealloc
// PASSES-NEXT: return %[[FIRST]], %[[FIRST]], %[[SECOND]]
!tile = memref<16x16xf16, 3>
!v = vector<4x2xf16>
func.func @reads(%i: index, %x: f16) -> (!v, !v, !v) {
  %m = memref.alloc() : !tile
  %a = nvgpu.ldmatrix %m[%i, %i] {transpose = false, numTiles = 4 : i32} : !tile -> !v
  %b = nvgpu.ldmatrix %m[%i, %i] {transpose = false, numTiles = 4 : i32} : !tile -> !v
  memref.store %x, %m[%i, %i] : !tile
  %c = nvgpu.ldmatrix %m[%i, %i] {transpose = false, numTiles = 4 : i32} : !tile -> !v
  return %a, %b, %c : !v, !v, !v
}

// -----

// The record says that the copy writes all of %to, and not that it goes on until the wait. Yet the
// store stays, the second load stays, and %from is not freed under the copy.
// PASSES-LABEL: func @copy_in_flight
// PASSES: memref.store
// PASSES-NEXT: nvgpu.device_async_copy
// PASSES-NEXT: memref.load
// PASSES-NEXT: nvgpu.device_async_create_group
// PASSES-NEXT: nvgpu.device_async_wait
// PASSES-NEXT: memref.load
// PASSES-NEXT: return
func.func @copy_in_flight(%i: index, %j: index, %x: f32, %to: memref<16xf32, 3>) -> (f32, f32) {
  %from = memref.alloc() : memref<16xf32>
  memref.store %x, %to[%j] : memref<16xf32, 3>
  %copy = nvgpu.device_async_copy %from[%i], %to[%i], 4, %j {bypassL1} : memref<16xf32> to memref<16xf32, 3>
  %before = memref.load %to[%i] : memref<16xf32, 3>
  %group = nvgpu.device_async_create_group %copy
  nvgpu.device_async_wait %group
  %after = memref.load %to[%i] : memref<16xf32, 3>
  return %before, %after : f32, f32
}
