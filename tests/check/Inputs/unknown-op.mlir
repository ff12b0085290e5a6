func.func @f() {
  %a = memref.alloc() : memref<f32>
  "some.op"(%a) : (memref<f32>) -> ()
  memref.dealloc %a : memref<f32>
  return
}
