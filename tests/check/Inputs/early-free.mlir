func.func @first(%done: i1, %i: index) -> f32 {
  %tile = memref.alloc() : memref<64xf32>
  scf.if %done {
    memref.dealloc %tile : memref<64xf32>
  }
  %x = memref.load %tile[%i] : memref<64xf32>
  return %x : f32
}
