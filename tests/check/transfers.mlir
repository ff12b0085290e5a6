// RUN: %expect-verdicts %s
// After one wait on a tag, any of the transfers that share it may still run.

// verdict: unproved free-during-task
func.func @f(%n: index, %near: memref<4xf32, 1>, %tag: memref<2xi32>, %other: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_start %b[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %a : memref<4xf32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %b : memref<4xf32>
  return
}

// -----

// verdict: proved
func.func @f(%n: index, %near: memref<4xf32, 1>, %tag: memref<2xi32>, %other: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_start %b[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %a : memref<4xf32>
  memref.dealloc %b : memref<4xf32>
  return
}

// -----

// verdict: proved
func.func @f(%n: index, %near: memref<4xf32, 1>, %tag: memref<2xi32>, %other: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %a : memref<4xf32>
  memref.dma_start %b[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %b : memref<4xf32>
  return
}

// -----

// verdict: proved
func.func @f(%n: index, %near: memref<4xf32, 1>, %tag: memref<2xi32>, %other: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_start %b[%c0], %near[%c0], %n, %tag[%c1] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %a : memref<4xf32>
  memref.dma_wait %tag[%c1], %n : memref<2xi32>
  memref.dealloc %b : memref<4xf32>
  return
}

// -----

// The indices may be equal.
// verdict: unproved free-during-task
func.func @f(%n: index, %near: memref<4xf32, 1>, %tag: memref<2xi32>, %other: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_start %b[%c0], %near[%c0], %n, %tag[%n] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %a : memref<4xf32>
  memref.dma_wait %tag[%n], %n : memref<2xi32>
  memref.dealloc %b : memref<4xf32>
  return
}

// -----

// The arguments may be one buffer.
// verdict: unproved free-during-task
func.func @f(%n: index, %near: memref<4xf32, 1>, %tag: memref<2xi32>, %other: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_start %b[%c0], %near[%c0], %n, %other[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %a : memref<4xf32>
  memref.dma_wait %other[%c0], %n : memref<2xi32>
  memref.dealloc %b : memref<4xf32>
  return
}

// -----

// A loop starts any number of transfers.
// verdict: unproved free-during-task
func.func @f(%n: index, %near: memref<4xf32, 1>, %tag: memref<2xi32>, %other: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  scf.for %i = %c0 to %n step %c1 {
    memref.dma_start %b[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  }
  memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<2xi32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %a : memref<4xf32>
  memref.dma_wait %tag[%c0], %n : memref<2xi32>
  memref.dealloc %b : memref<4xf32>
  return
}

// -----

// The callee's wait may be the one for its caller's transfer.
// verdict: unproved escape
func.func private @upload(%n: index, %near: memref<4xf32, 1>, %tag: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %b = memref.alloc() : memref<4xf32>
  memref.dma_start %b[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %n : memref<1xi32>
  memref.dealloc %b : memref<4xf32>
  return
}
func.func @f(%n: index, %a: memref<4xf32>, %near: memref<4xf32, 1>, %tag: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
  call @upload(%n, %near, %tag) : (index, memref<4xf32, 1>, memref<1xi32>) -> ()
  memref.dma_wait %tag[%c0], %n : memref<1xi32>
  return
}

// -----

// verdict: unproved free-during-task
func.func @f(%n: index, %near: memref<4xf32, 1>) {
  %c0 = arith.constant 0 : index
  %tag = memref.alloca() : memref<1xi32>
  scf.forall (%i) in (%n) {
    %a = memref.alloc() : memref<4xf32>
    memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
    memref.dma_wait %tag[%c0], %n : memref<1xi32>
    memref.dealloc %a : memref<4xf32>
  }
  return
}

// -----

// verdict: proved
func.func @f(%n: index, %near: memref<4xf32, 1>) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (%n) {
    %tag = memref.alloca() : memref<1xi32>
    %a = memref.alloc() : memref<4xf32>
    memref.dma_start %a[%c0], %near[%c0], %n, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
    memref.dma_wait %tag[%c0], %n : memref<1xi32>
    memref.dealloc %a : memref<4xf32>
  }
  return
}
