// RUN: tenure-opt %s --buffer-deallocation-pipeline -o %t 2>&1 | count 0
// RUN: FileCheck %s --implicit-check-not=memref.dealloc < %t
// RUN: mlir-opt-22 %t -o /dev/null
// RUN: tenure check --strict %t
!m = memref<8xf32>

// CHECK-LABEL: @chain_on_a_device(
// CHECK: gpu.wait [%last]
// CHECK-NEXT: memref.dealloc %host
func.func @chain_on_a_device(%device: !m, %n: index) {
  %host = memref.alloc() : !m
  %first = gpu.wait async
  %last = affine.for %i = 0 to %n iter_args(%before = %first) -> !gpu.async.token {
    %done = gpu.memcpy async [%before] %device, %host : !m, !m
    affine.yield %done : !gpu.async.token
  }
  gpu.wait [%last]
  return
}

// Each buffer is carried beside its token, for two iterations.
// CHECK-LABEL: @three_in_flight(
// CHECK: gpu.wait [%older]
// CHECK-NEXT: scf.if
// CHECK-NEXT: memref.dealloc %in_use
// CHECK: gpu.wait [%a, %b]
// CHECK-COUNT-2: memref.dealloc %in_use
func.func @three_in_flight(%device: !m, %n: index) {
  %t = gpu.wait async
  %a, %b = affine.for %i = 0 to %n iter_args(%older = %t, %newer = %t)
      -> (!gpu.async.token, !gpu.async.token) {
    %host = memref.alloc() : !m
    %copied = gpu.memcpy async %device, %host : !m, !m
    %done = gpu.wait async [%copied]
    gpu.wait [%older]
    affine.yield %newer, %done : !gpu.async.token, !gpu.async.token
  }
  gpu.wait [%a, %b]
  return
}

// CHECK-LABEL: @double_buffered(
// CHECK: {{^  }}affine.dma_wait
// CHECK: memref.dealloc %from
// CHECK: memref.dealloc %tags
// CHECK: affine.load
// CHECK: memref.dealloc %halves
func.func @double_buffered() -> f32 {
  %count = arith.constant 8 : index
  %from = memref.alloc() : memref<4x8xf32>
  %halves = memref.alloc() : memref<2x8xf32, 1>
  %tags = memref.alloc() : memref<2xi32>
  affine.dma_start %from[0, 0], %halves[0, 0], %tags[0], %count
      : memref<4x8xf32>, memref<2x8xf32, 1>, memref<2xi32>
  affine.for %i = 1 to 4 {
    affine.dma_start %from[%i, 0], %halves[%i mod 2, 0], %tags[%i mod 2], %count
        : memref<4x8xf32>, memref<2x8xf32, 1>, memref<2xi32>
    affine.dma_wait %tags[(%i - 1) mod 2], %count : memref<2xi32>
  }
  affine.dma_wait %tags[1], %count : memref<2xi32>
  %x = affine.load %halves[1, 0] : memref<2x8xf32, 1>
  return %x : f32
}

// The buffer of each iteration is awaited in the next, and the tags change places.
// CHECK-LABEL: @transfer_carried(
// CHECK: memref.dma_wait %tag[
// CHECK: memref.dealloc %old
// CHECK: memref.dealloc %last#2
// CHECK: memref.dma_wait %last#1
// CHECK-COUNT-4: memref.dealloc
func.func @transfer_carried(%from: !m, %n: index, %c0: index) {
  %first = memref.alloc() : !m
  %ping = memref.alloc() : memref<1xi32>
  %pong = memref.alloc() : memref<1xi32>
  memref.dma_start %from[%c0], %first[%c0], %n, %ping[%c0] : !m, !m, memref<1xi32>
  %last:3 = affine.for %i = 0 to %n iter_args(%old = %first, %tag = %ping, %spare = %pong)
      -> (!m, memref<1xi32>, memref<1xi32>) {
    memref.dma_wait %tag[%c0], %n : memref<1xi32>
    %new = memref.alloc() : !m
    memref.dma_start %from[%c0], %new[%c0], %n, %spare[%c0] : !m, !m, memref<1xi32>
    affine.yield %new, %spare, %tag : !m, memref<1xi32>, memref<1xi32>
  }
  memref.dma_wait %last#1[%c0], %n : memref<1xi32>
  return
}
