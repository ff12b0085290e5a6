// RUN: tenure-opt %s --verify-memory --split-input-file --verify-diagnostics \
// RUN:   --load-dialect=%root/examples/accel.ops
// A user's dialect is checked by its definitions. A part that expects nothing is proved.

// Its loop carries its buffers.
!m = memref<4xf32>
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = accel.alloc in "near" () : !m
  %r = accel.for %i = %c0 to %n step %c1 iter_args(%old = %a) -> (!m) {
    %new = accel.alloc in "near" () : !m
    accel.copy %old, %new : !m to !m
    accel.free %old in "near" : !m
    accel.yield %new : !m
  }
  accel.free %r in "near" : !m
  return
}

// -----

// The loop drops them.
!m = memref<4xf32>
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-note @below {{the buffer is allocated here}}
  %a = accel.alloc in "near" () : !m
  // expected-note @below {{the loop's body runs}}
  %r = accel.for %i = %c0 to %n step %c1 iter_args(%old = %a) -> (!m) {
    %new = accel.alloc in "near" () : !m
    // expected-error @below {{%old is leaked: it is not freed, and nothing refers to it after this op [leak]}}
    accel.copy %old, %new : !m to !m
    accel.yield %new : !m
  }
  accel.free %r in "near" : !m
  return
}

// -----

// Its view dies with the buffer.
!m = memref<4xf32>
func.func @f(%i: index) -> f32 {
  // expected-note @below {{the buffer is allocated here}}
  %a = accel.alloc in "near" () : !m
  %w = accel.window %a[%i] : !m to memref<2xf32>
  // expected-note @below {{it is freed here}}
  accel.free %a in "near" : !m
  // expected-error @below {{%w is used after it is freed [use-after-free]}}
  %x = accel.load %w[%i] : memref<2xf32>
  return %x : f32
}

// -----

// Each bank is an allocator.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = accel.alloc in "near" () : !m
  // expected-error @below {{%a is freed by the wrong allocator [wrong-allocator]}}
  accel.free %a in "far" : !m
  return
}

// -----

// Its memory does not go to the heap.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = accel.alloc in "near" () : !m
  // expected-error @below {{%a is freed by the wrong allocator [wrong-allocator]}}
  memref.dealloc %a : !m
  return
}
