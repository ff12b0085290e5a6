// A wait ends one of the transfers on its tag, so a buffer is needed until none can be pending.
// RUN: tenure-opt %s --buffer-deallocation-pipeline 2>%t | mlir-opt-22 | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: grep -c warning: %t | FileCheck %s --check-prefix=LEAKS
// LEAKS: {{^}}5{{$}}

!far = memref<8xf32>
!near = memref<8xf32, 1>
!tag = memref<1xi32>
!tags = memref<2xi32>

// CHECK-LABEL: func @one_after_another
// CHECK: dma_wait
// CHECK-NEXT: memref.dealloc
// CHECK: dma_wait
// CHECK-NEXT: memref.dealloc
func.func @one_after_another(%to: !near, %t: !tag, %i: index) {
  %a = memref.alloc() : !far
  %b = memref.alloc() : !far
  memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  memref.dma_wait %t[%i], %i : !tag
  memref.dma_start %b[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  memref.dma_wait %t[%i], %i : !tag
  return
}

// CHECK-LABEL: func @both_pending
// CHECK-COUNT-2: dma_wait
// CHECK-COUNT-2: memref.dealloc
func.func @both_pending(%to: !near, %t: !tag, %i: index) {
  %a = memref.alloc() : !far
  %b = memref.alloc() : !far
  memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  memref.dma_start %b[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  memref.dma_wait %t[%i], %i : !tag
  memref.dma_wait %t[%i], %i : !tag
  return
}

// CHECK-LABEL: func @two_constant_places
// CHECK: dma_wait
// CHECK-NEXT: memref.dealloc
// CHECK: dma_wait
// CHECK-NEXT: memref.dealloc
func.func @two_constant_places(%to: !near, %t: !tags, %i: index) {
  %a = memref.alloc() : !far
  %b = memref.alloc() : !far
  affine.dma_start %a[0], %to[0], %t[0], %i : !far, !near, !tags
  affine.dma_start %b[0], %to[0], %t[1], %i : !far, !near, !tags
  affine.dma_wait %t[0], %i : !tags
  affine.dma_wait %t[1], %i : !tags
  return
}

// CHECK-LABEL: func @places_may_be_equal
// CHECK-COUNT-2: dma_wait
// CHECK-COUNT-2: memref.dealloc
func.func @places_may_be_equal(%to: !near, %t: !tags, %i: index, %j: index) {
  %a = memref.alloc() : !far
  %b = memref.alloc() : !far
  memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tags
  memref.dma_start %b[%i], %to[%i], %i, %t[%j] : !far, !near, !tags
  memref.dma_wait %t[%i], %i : !tags
  memref.dma_wait %t[%j], %i : !tags
  return
}

// CHECK-LABEL: func @arguments_may_be_one_tag
// CHECK-COUNT-2: dma_wait
// CHECK-COUNT-2: memref.dealloc
func.func @arguments_may_be_one_tag(%to: !near, %t: !tag, %u: !tag, %i: index) {
  %a = memref.alloc() : !far
  %b = memref.alloc() : !far
  memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  memref.dma_start %b[%i], %to[%i], %i, %u[%i] : !far, !near, !tag
  memref.dma_wait %t[%i], %i : !tag
  memref.dma_wait %u[%i], %i : !tag
  return
}

// CHECK-LABEL: func @view_of_a_tag
// CHECK-COUNT-2: dma_wait
// CHECK-COUNT-2: memref.dealloc
func.func @view_of_a_tag(%to: !near, %i: index) {
  %t = memref.alloca() : !tags
  %u = memref.subview %t[0] [1] [1] : !tags to memref<1xi32, strided<[1]>>
  %a = memref.alloc() : !far
  %b = memref.alloc() : !far
  affine.dma_start %a[0], %to[0], %t[0], %i : !far, !near, !tags
  affine.dma_start %b[0], %to[0], %u[0], %i : !far, !near, memref<1xi32, strided<[1]>>
  affine.dma_wait %t[0], %i : !tags
  affine.dma_wait %u[0], %i : memref<1xi32, strided<[1]>>
  return
}

// CHECK-LABEL: func @pair_in_a_loop
// CHECK: dma_wait
// CHECK-NEXT: memref.dealloc
func.func @pair_in_a_loop(%to: !near, %t: !tag, %i: index) {
  affine.for %k = 0 to 8 {
    %a = memref.alloc() : !far
    memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
    memref.dma_wait %t[%i], %i : !tag
  }
  return
}

// The first transfer may be the one that is still pending after each trip.
// CHECK-LABEL: func @one_ahead_of_a_loop
// CHECK-COUNT-2: dma_wait
// CHECK-NEXT: memref.dealloc
func.func @one_ahead_of_a_loop(%b: !far, %to: !near, %t: !tag, %i: index) {
  %a = memref.alloc() : !far
  memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  affine.for %k = 0 to 8 {
    memref.dma_start %b[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
    memref.dma_wait %t[%i], %i : !tag
  }
  memref.dma_wait %t[%i], %i : !tag
  return
}

// In the rest the count is not known, and the buffers are left to the program.
// CHECK-LABEL: func @loop_starts_many
func.func @loop_starts_many(%to: !near, %t: !tag, %i: index) {
  %a = memref.alloc() : !far
  affine.for %k = 0 to 8 {
    memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  }
  memref.dma_wait %t[%i], %i : !tag
  return
}

// CHECK-LABEL: func @caller_started_one
func.func @caller_started_one(%to: !near, %t: !tag, %i: index) {
  %a = memref.alloc() : !far
  memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  memref.dma_wait %t[%i], %i : !tag
  memref.dma_wait %t[%i], %i : !tag
  return
}

func.func private @start(%from: !far, %to: !near, %t: !tag, %i: index) {
  memref.dma_start %from[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  return
}

func.func private @wait(%t: !tag, %i: index) {
  memref.dma_wait %t[%i], %i : !tag
  return
}

func.func private @pair(%from: !far, %to: !near, %t: !tag, %i: index) {
  memref.dma_start %from[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  memref.dma_wait %t[%i], %i : !tag
  return
}

// CHECK-LABEL: func @callee_started_one
func.func @callee_started_one(%b: !far, %to: !near, %t: !tag, %i: index) {
  %a = memref.alloc() : !far
  call @start(%b, %to, %t, %i) : (!far, !near, !tag, index) -> ()
  memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  memref.dma_wait %t[%i], %i : !tag
  call @wait(%t, %i) : (!tag, index) -> ()
  return
}

// CHECK-LABEL: func @calls_while_pending
func.func @calls_while_pending(%to: !near, %t: !tag, %i: index) {
  %a = memref.alloc() : !far
  %b = memref.alloc() : !far
  memref.dma_start %a[%i], %to[%i], %i, %t[%i] : !far, !near, !tag
  call @pair(%b, %to, %t, %i) : (!far, !near, !tag, index) -> ()
  memref.dma_wait %t[%i], %i : !tag
  return
}

// Here only callees touch the tag, and the buffer stays until the last of them.
// CHECK-LABEL: func @all_in_callees
// CHECK: call @wait
// CHECK-NEXT: memref.dealloc
func.func @all_in_callees(%b: !far, %to: !near, %t: !tag, %i: index) {
  %a = memref.alloc() : !far
  call @start(%b, %to, %t, %i) : (!far, !near, !tag, index) -> ()
  call @pair(%a, %to, %t, %i) : (!far, !near, !tag, index) -> ()
  call @wait(%t, %i) : (!tag, index) -> ()
  return
}
