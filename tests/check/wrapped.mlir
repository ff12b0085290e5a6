// RUN: %expect-verdicts %s
// A tensor, and what is made from it, may share the memory of several buffers.

// verdict: proved
func.func @f(%i: index) -> f32 {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %ta = bufferization.to_tensor %a restrict : memref<4xf32> to tensor<4xf32>
  %tb = bufferization.to_tensor %b restrict : memref<4xf32> to tensor<4xf32>
  %sum = arith.addf %ta, %tb : tensor<4xf32>
  %m = bufferization.to_buffer %sum : tensor<4xf32> to memref<4xf32>
  %x = memref.load %m[%i] : memref<4xf32>
  memref.dealloc %b : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return %x : f32
}

// -----

// verdict: unproved use-after-free
func.func @f(%i: index) -> f32 {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %ta = bufferization.to_tensor %a restrict : memref<4xf32> to tensor<4xf32>
  %tb = bufferization.to_tensor %b restrict : memref<4xf32> to tensor<4xf32>
  %sum = arith.addf %ta, %tb : tensor<4xf32>
  %m = bufferization.to_buffer %sum : tensor<4xf32> to memref<4xf32>
  memref.dealloc %b : memref<4xf32>
  %x = memref.load %m[%i] : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return %x : f32
}
