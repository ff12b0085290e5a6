// RUN: tenure-opt %s --verify-memory --split-input-file --verify-diagnostics
// Buffers that loops make, carry and free. A part that expects nothing is proved.

// Each trip frees the buffer of the last.
!m = memref<4xf32>
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %a) -> !m {
    %new = memref.alloc() : !m
    memref.copy %old, %new : !m to !m
    memref.dealloc %old : !m
    scf.yield %new : !m
  }
  memref.dealloc %r : !m
  return
}

// -----

// No trip does.
!m = memref<4xf32>
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{the loop's body runs}}
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %a) -> !m {
    %new = memref.alloc() : !m
    // expected-error @below {{%old is leaked: it is not freed, and nothing refers to it after this op [leak]}}
    memref.copy %old, %new : !m to !m
    scf.yield %new : !m
  }
  memref.dealloc %r : !m
  return
}

// -----

// A loop of one trip frees once.
!m = memref<4xf32>
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1 : index
  %a = memref.alloc() : !m
  scf.for %i = %c0 to %n step %c1 {
    memref.dealloc %a : !m
  }
  return
}

// -----

// A loop of no trips never does.
!m = memref<4xf32>
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 0 : index
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-error @below {{%a is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  // expected-note @below {{the loop ends}}
  scf.for %i = %c0 to %n step %c1 {
    memref.dealloc %a : !m
  }
  return
}

// -----

// A loop of two frees twice.
!m = memref<4xf32>
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 2 : index
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{the loop's body runs}}
  // expected-note @below {{the loop's body runs}}
  scf.for %i = %c0 to %n step %c1 {
    // expected-error @below {{%a is freed twice [double-free]}}
    // expected-note @below {{it is freed here}}
    memref.dealloc %a : !m
  }
  return
}

// -----

// A cycle of blocks swaps two buffers.
!m = memref<4xf32>
func.func private @again() -> i1
func.func @f() {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  cf.br ^loop(%a, %b : !m, !m)
^loop(%x: !m, %y: !m):
  %c = call @again() : () -> i1
  cf.cond_br %c, ^loop(%y, %x : !m, !m), ^end
^end:
  memref.dealloc %x : !m
  memref.dealloc %y : !m
  return
}

// -----

// A second trip uses what the first freed.
!m = memref<4xf32>
func.func private @again() -> i1
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{the loop's body runs}}
  // expected-note @below {{the loop's body runs}}
  scf.while : () -> () {
    // expected-error @below {{%a is used after it is freed [use-after-free]}}
    memref.copy %a, %a : !m to !m
    // expected-note @below {{it is freed here}}
    // expected-error @below {{%a is freed twice [double-free]}}
    // expected-note @below {{it is freed here}}
    memref.dealloc %a : !m
    %c = func.call @again() : () -> i1
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}
