// Three buffers in one arena. With the dialect `trusted`, the third takes the bytes of the first.
func.func @brightness(%image: memref<64x64xf32>) -> f32 {
  %once = memref.alloc() : memref<64x64xf32>
  toy.blur %image, %once : memref<64x64xf32>, memref<64x64xf32>
  %twice = memref.alloc() : memref<64x64xf32>
  toy.blur %once, %twice : memref<64x64xf32>, memref<64x64xf32>
  %thrice = memref.alloc() : memref<64x64xf32>
  toy.blur %twice, %thrice : memref<64x64xf32>, memref<64x64xf32>
  %flat = toy.flatten %thrice : memref<64x64xf32> to memref<4096xf32>
  %sum = toy.sum %flat : memref<4096xf32>
  return %sum : f32
}
