// A buffer keeps its bytes while anything may still use them, whether or not that names it. In each
// function %b overlaps %a, and %c comes after both.
// RUN: tenure-opt %s --plan-memory --verify-diagnostics | mlir-opt-22

!m = memref<4xf32>
func.func private @use(!m {llvm.nocapture})

// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 3 buffers}}
func.func @task() {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  %token = async.execute {
    func.call @use(%a) : (!m) -> ()
    async.yield
  }
  call @use(%b) : (!m) -> ()
  async.await %token : !async.token
  call @use(%c) : (!m) -> ()
  return
}

// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 3 buffers}}
func.func @dma(%to: memref<4xf32, 1>, %tag: memref<1xi32>, %i: index) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  memref.dma_start %a[%i], %to[%i], %i, %tag[%i] : !m, memref<4xf32, 1>, memref<1xi32>
  call @use(%b) : (!m) -> ()
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  call @use(%c) : (!m) -> ()
  return
}

// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 3 buffers}}
func.func @tensor(%i: index) -> f32 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  %t = bufferization.to_tensor %a : !m to tensor<4xf32>
  call @use(%b) : (!m) -> ()
  %x = tensor.extract %t[%i] : tensor<4xf32>
  call @use(%c) : (!m) -> ()
  return %x : f32
}

// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 3 buffers}}
func.func @parallel() {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  scf.forall (%i) in (4) {
    func.call @use(%a) : (!m) -> ()
    func.call @use(%b) : (!m) -> ()
  }
  call @use(%c) : (!m) -> ()
  return
}

// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 3 buffers}}
func.func @compared_addresses() -> i1 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  %p = memref.extract_aligned_pointer_as_index %a : !m -> index
  %q = memref.extract_aligned_pointer_as_index %b : !m -> index
  %same = arith.cmpi eq, %p, %q : index
  call @use(%c) : (!m) -> ()
  return %same : i1
}
