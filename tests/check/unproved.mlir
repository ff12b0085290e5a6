// RUN: tenure-opt %s --verify-memory --split-input-file --verify-diagnostics \
// RUN:   --allow-unregistered-dialect --load-dialect=%S/Inputs/runtime.ops
// What cannot be followed is neither proved nor called a fault. A part that expects nothing is proved.

// An op with no definition may keep the buffer.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @below {{unproved: %a may be kept by this op, and cannot be followed from here [escape]}}
  "some.op"(%a) : (!m) -> ()
  return
}

// -----

// A buffer is stored.
!m = memref<4xf32>
func.func @f(%box: memref<!m>) {
  // expected-note @below {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @below {{unproved: %a may be kept by this op, and cannot be followed from here [escape]}}
  memref.store %a, %box[] : memref<!m>
  return
}

// -----

// A loaded buffer is freed.
!m = memref<4xf32>
func.func @f(%box: memref<!m>) {
  // expected-note @below {{the buffer comes from here}}
  %a = memref.load %box[] : memref<!m>
  // expected-warning @below {{unproved: %a is freed, but its origin is unknown [unknown-free]}}
  memref.dealloc %a : !m
  return
}

// -----

// A loaded buffer is returned.
!m = memref<4xf32>
func.func @f(%box: memref<!m>) -> !m {
  // expected-note @below {{the buffer comes from here}}
  %a = memref.load %box[] : memref<!m>
  // expected-warning @below {{unproved: %a is returned for the caller to free, but its origin is unknown [unknown-result]}}
  return %a : !m
}

// -----

// The second buffer may get the address of the first.
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  memref.dealloc %a : !m
  %b = memref.alloc() : !m
  %p = memref.extract_aligned_pointer_as_index %a : !m -> index
  %q = memref.extract_aligned_pointer_as_index %b : !m -> index
  // expected-warning @below {{unproved: a buffer may have been freed before this op compares its address, which another buffer may then have [stale-address]}}
  %differ = arith.cmpi ne, %p, %q : index
  scf.if %differ {
    memref.dealloc %b : !m
  }
  return
}

// -----

// An op empties the pool.
!m = memref<4xf32>
func.func @f() {
  // expected-warning @below {{unproved: %a is in a pool that an op may empty, or in one of too many pools [pool]}}
  %a = "rt.take"() : () -> !m
  // expected-warning @below {{this op frees memory that cannot be followed [unfollowed]}}
  "rt.reset"() : () -> ()
  return
}

// -----

// A coroutine both returns and goes on.
!m = memref<4xf32>
func.func @f(%state: !async.coro.state) {
  %a = memref.alloc() : !m
  // expected-warning @below {{unproved: a buffer cannot be followed past a branch that may take several of its edges [fork]}}
  async.coro.suspend %state, ^suspend, ^resume, ^cleanup
^resume:
  cf.br ^cleanup
^cleanup:
  memref.dealloc %a : !m
  return
^suspend:
  memref.dealloc %a : !m
  return
}

// -----

// Exactly one comparison holds, but numbers are not followed.
!m = memref<4xf32>
func.func @f(%x: i32, %y: i32) {
  %less = arith.cmpi slt, %x, %y : i32
  // expected-note @below {{the path depends on this op}}
  // expected-note @below {{the path depends on this op}}
  %more = arith.cmpi sge, %x, %y : i32
  // expected-note @below {{the buffer is allocated here}}
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{the condition is false}}
  // expected-note @below {{the condition is true}}
  scf.if %less {
    // expected-note @below {{it is freed here}}
    memref.dealloc %a : !m
  }
  // expected-warning @below {{unproved: %a may be leaked after this op, but the path to it may be one that no run takes [leak]}}
  // expected-note @below {{the condition is false}}
  // expected-note @below {{the condition is true}}
  scf.if %more {
    // expected-warning @below {{unproved: %a may be freed twice, but the path to it may be one that no run takes [double-free]}}
    memref.dealloc %a : !m
  }
  return
}
