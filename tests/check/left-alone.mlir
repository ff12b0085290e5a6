// RUN: %expect-verdicts %s
// The leak of a buffer that deallocation has to leave alone is unproved, and no fault.

// The buffer that is not chosen is left, as deallocation leaves both.
// verdict: unproved leak
func.func @f(%c: i1, %box: memref<memref<f32>>) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %chosen = arith.select %c, %a, %b : memref<f32>
  memref.store %chosen, %box[] : memref<memref<f32>>
  return
}

// -----

// The same holds where a callee may keep it.
// verdict: unproved leak
func.func private @publish(%c: i1, %a: memref<f32>, %b: memref<f32>, %box: memref<memref<f32>>) {
  %chosen = arith.select %c, %a, %b : memref<f32>
  memref.store %chosen, %box[] : memref<memref<f32>>
  return
}
func.func @f(%c: i1, %b: memref<f32>, %box: memref<memref<f32>>) {
  %a = memref.alloc() : memref<f32>
  call @publish(%c, %a, %b, %box) : (i1, memref<f32>, memref<f32>, memref<memref<f32>>) -> ()
  return
}

// -----

// A buffer that nothing may keep is leaked for certain.
// verdict: error leak
func.func @f(%box: memref<memref<f32>>) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  memref.store %a, %box[] : memref<memref<f32>>
  return
}

// -----

// verdict: unproved leak
func.func @f() {
  %a = memref.alloc() {bufferization.manual_deallocation} : memref<f32>
  return
}

// -----

// No wait is known to end the task, so there is no place for a free.
// verdict: unproved leak
func.func private @wait(!async.token)
func.func @f(%x: f32) {
  %a = memref.alloc() : memref<f32>
  %t = async.execute {
    memref.store %x, %a[] : memref<f32>
    async.yield
  }
  call @wait(%t) : (!async.token) -> ()
  return
}
