// The buffer is lent to a function that another file defines.
func.func private @show(memref<f32>)

func.func @report(%x: f32) {
  %cell = memref.alloc() : memref<f32>
  memref.store %x, %cell[] : memref<f32>
  call @show(%cell) : (memref<f32>) -> ()
  memref.dealloc %cell : memref<f32>
  return
}
