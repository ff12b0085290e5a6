// RUN: tenure-opt %s --verify-memory --split-input-file --verify-diagnostics
// Buffers are followed through views, merges, flags and addresses. A part that expects nothing is proved.

// A free through a view frees the buffer.
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  %v = memref.cast %a : !m to memref<?xf32>
  memref.dealloc %v : memref<?xf32>
  return
}

// -----

// A view dies with its buffer.
!m = memref<4xf32>
func.func @f(%i: index) -> f32 {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  %v = memref.cast %a : !m to memref<?xf32>
  // expected-note @below {{it is freed here}}
  memref.dealloc %a : !m
  // expected-error @below {{%v is used after it is freed [use-after-free]}}
  %x = memref.load %v[%i] : memref<?xf32>
  return %x : f32
}

// -----

// Two selects share out two buffers.
!m = memref<4xf32>
func.func @f(%c: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %x = arith.select %c, %a, %b : !m
  %y = arith.select %c, %b, %a : !m
  memref.dealloc %x : !m
  memref.dealloc %y : !m
  return
}

// -----

// A select may be the buffer that was freed.
!m = memref<4xf32>
func.func @f(%c: i1) {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %x = arith.select %c, %a, %b : !m
  // expected-note @below {{it is freed here}}
  memref.dealloc %a : !m
  // expected-error @below {{%x is used after it is freed [use-after-free]}}
  memref.copy %x, %x : !m to !m
  memref.dealloc %b : !m
  return
}

// -----

// A flag says who owns a merge.
!m = memref<4xf32>
func.func @f(%c: i1, %lent: !m) {
  %true = arith.constant true
  %false = arith.constant false
  %r, %owns = scf.if %c -> (!m, i1) {
    %a = memref.alloc() : !m
    scf.yield %a, %true : !m, i1
  } else {
    scf.yield %lent, %false : !m, i1
  }
  memref.copy %r, %r : !m to !m
  scf.if %owns {
    memref.dealloc %r : !m
  }
  return
}

// -----

// The flag disowns a new buffer.
!m = memref<4xf32>
func.func @f(%c: i1, %lent: !m) {
  %true = arith.constant true
  %false = arith.constant false
  %r, %owns = scf.if %c -> (!m, i1) {
    // expected-note @below {{the buffer is allocated here}}
    %a = memref.alloc() : !m
    scf.yield %a, %false : !m, i1
  } else {
    scf.yield %lent, %false : !m, i1
  }
  memref.copy %r, %r : !m to !m
  // expected-error @below {{%r is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  // expected-note @below {{the condition is false}}
  scf.if %owns {
    memref.dealloc %r : !m
  }
  return
}

// -----

// The flag claims an argument.
!m = memref<4xf32>
// expected-note @below {{the buffer is an argument of this function}}
func.func @f(%c: i1, %lent: !m) {
  %true = arith.constant true
  %false = arith.constant false
  // expected-note @below {{the condition is false}}
  %r, %owns = scf.if %c -> (!m, i1) {
    %a = memref.alloc() : !m
    scf.yield %a, %true : !m, i1
  } else {
    scf.yield %lent, %true : !m, i1
  }
  memref.copy %r, %r : !m to !m
  // expected-note @below {{the condition is true}}
  scf.if %owns {
    // expected-error @below {{%r is freed, but the ABI only lends it to the function [free-of-borrowed]}}
    memref.dealloc %r : !m
  }
  return
}

// -----

// A condition and its negation cover every path.
!m = memref<4xf32>
func.func @f(%c: i1) {
  %true = arith.constant true
  %d = arith.xori %c, %true : i1
  %a = memref.alloc() : !m
  scf.if %c {
    memref.dealloc %a : !m
  }
  scf.if %d {
    memref.dealloc %a : !m
  }
  return
}

// -----

// Addresses tell two buffers from one.
!m = memref<4xf32>
func.func @f(%c: i1) {
  %a = memref.alloc() : !m
  %x = scf.if %c -> !m {
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    scf.yield %b : !m
  }
  %p = memref.extract_aligned_pointer_as_index %a : !m -> index
  %q = memref.extract_aligned_pointer_as_index %x : !m -> index
  %test = arith.cmpi ne, %p, %q : index
  scf.if %test {
    memref.dealloc %x : !m
  }
  memref.dealloc %a : !m
  return
}

// -----

// The comparison is the wrong way round.
!m = memref<4xf32>
func.func @f(%c: i1) {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{the condition is true}}
  %x = scf.if %c -> !m {
    scf.yield %a : !m
  } else {
    // expected-note @below {{the buffer is allocated here}}
    %b = memref.alloc() : !m
    scf.yield %b : !m
  }
  %p = memref.extract_aligned_pointer_as_index %a : !m -> index
  %q = memref.extract_aligned_pointer_as_index %x : !m -> index
  %test = arith.cmpi eq, %p, %q : index
  // expected-error @below {{%x is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  // expected-note @below {{the condition is false}}
  // expected-note @below {{the condition is true}}
  scf.if %test {
    // expected-note @below {{it is freed here}}
    memref.dealloc %x : !m
  }
  // expected-error @below {{%a is freed twice [double-free]}}
  memref.dealloc %a : !m
  return
}

// -----

// bufferization.dealloc frees each buffer once, and spares what it retains.
!m = memref<4xf32>
func.func @f(%c: i1) -> !m {
  %true = arith.constant true
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %x = arith.select %c, %a, %b : !m
  %kept = bufferization.dealloc (%a, %b, %a : !m, !m, !m) if (%true, %true, %true) retain (%x : !m)
  return %x : !m
}

// -----

// What it does not retain is gone.
!m = memref<4xf32>
func.func @f(%c: i1) {
  %true = arith.constant true
  %a = memref.alloc() : !m
  // expected-note @below {{the buffer is allocated here}}
  %b = memref.alloc() : !m
  %x = arith.select %c, %a, %b : !m
  // expected-note @below {{it is freed here}}
  bufferization.dealloc (%a, %b : !m, !m) if (%true, %true)
  // expected-error @below {{%x is used after it is freed [use-after-free]}}
  memref.copy %x, %x : !m to !m
  return
}

// -----

// Its condition may be false.
!m = memref<4xf32>
func.func @f(%c: i1) {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-error @below {{%a is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  bufferization.dealloc (%a : !m) if (%c)
  return
}
