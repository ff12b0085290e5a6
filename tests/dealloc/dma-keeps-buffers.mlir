// RUN: tenure-opt %s --buffer-deallocation-pipeline | mlir-opt-22 | FileCheck %s

// CHECK: memref.dma_start
// CHECK-NEXT: memref.dma_wait
// CHECK-COUNT-3: memref.dealloc
// CHECK-NEXT: return
func.func @transfer(%i: index, %count: index) {
  %from = memref.alloc() : memref<8xf32>
  %to = memref.alloc() : memref<8xf32, 1>
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %from[%i], %to[%i], %count, %tag[%i]
      : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  memref.dma_wait %tag[%i], %count : memref<1xi32>
  return
}
