// RUN: tenure-opt %s --split-input-file --buffer-deallocation-pipeline --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=_drop --implicit-check-not=free_if

!m = memref<2xi64>
func.func private @unseen(memref<2x!m>)
func.func @given_away() {
  %list = memref.alloc() : memref<2x!m>
  %c0 = arith.constant 0 : index
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may leave for code that Tenure cannot see}}
  memref.store %a, %list[%c0] : memref<2x!m>
  // expected-note @+1 {{loses sight of it here}}
  call @unseen(%list) : (memref<2x!m>) -> ()
  return
}

// -----

!m = memref<2xi64>
memref.global @cache : memref<!m> = uninitialized
func.func @public_global() {
  %cache = memref.get_global @cache : memref<!m>
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{a global, whose elements other code may still hold}}
  memref.store %a, %cache[] : memref<!m>
  return
}

// -----

// Another thread may replace the element while this one waits.
!m = memref<2xi64>
memref.global "private" @cache : memref<!m> = uninitialized
func.func private @unlock()
func.func @held_across_a_wait(%i: index) -> i64 {
  %cache = memref.get_global @cache : memref<!m>
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{a global, whose elements other code may still hold}}
  memref.store %a, %cache[] : memref<!m>
  call @unlock() : () -> ()
  %x = memref.load %a[%i] : !m
  return %x : i64
}

// -----

!m = memref<2xi64>
func.func @shared_and_filled_in_parallel() {
  %list = memref.alloc() : memref<4x2x!m>
  affine.parallel (%i) = (0) to (4) {
    // expected-note @+1 {{the buffer comes from here}}
    %a = memref.alloc() : !m
    // expected-warning @+1 {{threads would have to share a list}}
    affine.store %a, %list[%i, 0] : memref<4x2x!m>
    affine.store %a, %list[%i, 1] : memref<4x2x!m>
  }
  return
}

// -----

// An element that unseen code was given lasts past the wait.
// CHECK-LABEL: func.func @exposed(
// CHECK: call @wait()
// CHECK-NEXT: call @exposed_list_close
!m = memref<2xi64>
func.func private @submit(!m)
func.func private @wait()
func.func @exposed(%i: index, %j: index) {
  %list = memref.alloc() : memref<2x!m>
  %a = memref.alloc() : !m
  memref.store %a, %list[%i] : memref<2x!m>
  %b = memref.alloc() : !m
  memref.store %b, %list[%j] : memref<2x!m>
  %job = memref.load %list[%j] : memref<2x!m>
  call @submit(%job) : (!m) -> ()
  call @wait() : () -> ()
  return
}

// -----

// The caller can read these bytes as a container too.
!m = memref<2xi64>
func.func @view_of_bytes(%bytes: memref<80xi8>, %i: index) {
  // expected-note @+1 {{loses sight of it here}}
  %list = memref.view %bytes[%i][] : memref<80xi8> to memref<2x!m>
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may leave for code that Tenure cannot see}}
  memref.store %a, %list[%i] : memref<2x!m>
  return
}
