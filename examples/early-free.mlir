// One path frees the buffer too early, and the other never does. 'tenure check' finds both.
func.func @peek(%done: i1, %i: index) -> f32 {
  %tile = memref.alloc() : memref<64xf32>
  scf.if %done {
    memref.dealloc %tile : memref<64xf32>
  }
  %x = memref.load %tile[%i] : memref<64xf32>
  return %x : f32
}
