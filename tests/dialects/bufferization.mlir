// RUN: %roundtrip %s

func.func @buffers(%a: memref<?xf32>, %b: memref<*xi8>, %c: i1) {
  %0 = bufferization.clone %a {tag} : memref<?xf32> to memref<?xf32>
  bufferization.dealloc
  bufferization.dealloc (%a, %b : memref<?xf32>, memref<*xi8>) if (%c, %c)
  %1 = bufferization.dealloc retain (%a : memref<?xf32>)
  %2:2 = bufferization.dealloc (%0 : memref<?xf32>) if (%1)
    retain (%a, %b : memref<?xf32>, memref<*xi8>) {tag}
  return
}

func.func @tensors(%m: memref<?xf32>, %n: index) {
  %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %0 = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %1 = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  %2 = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %3 = bufferization.materialize_in_destination %t in %0
    : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in restrict writable %m
    : (tensor<?xf32>, memref<?xf32>) -> ()
  %4 = bufferization.alloc_tensor(%n) {memory_space = 1} : tensor<?xf32>
  %5 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %6 = bufferization.alloc_tensor() size_hint=%n : tensor<4xf32>
  bufferization.dealloc_tensor %6 : tensor<4xf32>
  return
}
