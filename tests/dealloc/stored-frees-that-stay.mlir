// Where the program's frees of stored buffers cannot be replaced, they stay, with a warning.
// RUN: tenure-opt %s --split-input-file --buffer-deallocation-pipeline --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=_drop --implicit-check-not=_list

// The free may take the caller's buffer, which nothing else would free.
// CHECK-LABEL: @with_an_argument
// CHECK: memref.dealloc %x
!m = memref<2xi64>
func.func @with_an_argument(%given: !m, %i: index) {
  %list = memref.alloca() : memref<2x!m>
  affine.store %given, %list[0] : memref<2x!m>
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may never be freed}}
  affine.store %a, %list[1] : memref<2x!m>
  %x = memref.load %list[%i] : memref<2x!m>
  memref.dealloc %x : !m
  return
}

// -----

// So may it take a manual one that a callee has stored.
// CHECK-LABEL: @with_a_manual_buffer
// CHECK: memref.dealloc %x
!m = memref<2xi64>
func.func private @put(%list: memref<2x!m>) {
  %a = memref.alloc() {bufferization.manual_deallocation} : !m
  affine.store %a, %list[0] : memref<2x!m>
  return
}
func.func @with_a_manual_buffer(%i: index) {
  %list = memref.alloca() : memref<2x!m>
  call @put(%list) : (memref<2x!m>) -> ()
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may never be freed}}
  affine.store %a, %list[1] : memref<2x!m>
  %x = memref.load %list[%i] : memref<2x!m>
  memref.dealloc %x : !m
  return
}

// -----

// The container is not an element, and only this free is meant for it.
// CHECK-LABEL: @in_a_manual_container
// CHECK: memref.dealloc %list
!m = memref<2xi64>
func.func private @make() -> memref<2x!m> attributes {llvm.linkage = #llvm.linkage<internal>} {
  %list = memref.alloc() {bufferization.manual_deallocation} : memref<2x!m>
  return %list : memref<2x!m>
}
func.func @in_a_manual_container(%i: index) {
  %list = call @make() : () -> memref<2x!m>
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may never be freed}}
  memref.store %a, %list[%i] : memref<2x!m>
  memref.dealloc %list : memref<2x!m>
  return
}

// -----

// A list would hold every buffer that this loop frees at once.
// CHECK-LABEL: @would_grow
// CHECK: memref.dealloc %x
!m = memref<2xi64>
func.func @would_grow(%n: index, %i: index) {
  %list = memref.alloca() : memref<2x!m>
  affine.for %k = 0 to %n {
    // expected-note @+1 {{the buffer comes from here}}
    %a = memref.alloc() : !m
    // expected-warning @+1 {{may never be freed}}
    affine.store %a, %list[0] : memref<2x!m>
    affine.store %a, %list[1] : memref<2x!m>
    %x = memref.load %list[%i] : memref<2x!m>
    memref.dealloc %x : !m
  }
  return
}

// -----

// So would it here, where the free comes before another use of the name.
// CHECK-LABEL: @would_grow_by_name
// CHECK: memref.dealloc %a
!m = memref<2xi64>
func.func @would_grow_by_name(%frees: i1, %keeps: i1) {
  %list = memref.alloca() : memref<2x!m>
  affine.for %k = 0 to 65 {
    // expected-note @+1 {{the buffer comes from here}}
    %a = memref.alloc() : !m
    scf.if %frees {
      memref.dealloc %a : !m
    }
    scf.if %keeps {
      // expected-warning @+1 {{may never be freed}}
      affine.store %a, %list[0] : memref<2x!m>
    }
  }
  return
}

// -----

// CHECK-LABEL: @through_a_callee
// CHECK: call @release(
!m = memref<2xi64>
func.func private @release(%a: !m) {
  memref.dealloc %a : !m
  return
}
func.func @through_a_callee(%i: index) {
  %list = memref.alloca() : memref<2x!m>
  affine.for %k = 0 to 2 {
    // expected-note @+1 {{the buffer comes from here}}
    %a = memref.alloc() : !m
    // expected-warning @+1 {{may never be freed}}
    affine.store %a, %list[%k] : memref<2x!m>
  }
  %x = memref.load %list[%i] : memref<2x!m>
  call @release(%x) : (!m) -> ()
  return
}

// -----

// CHECK-LABEL: @keep_or_free(
// CHECK: memref.dealloc %a
// CHECK-LABEL: @in_a_global
// CHECK: call @keep_or_free(
!m = memref<2xi64>
memref.global @cache : memref<!m> = uninitialized
func.func private @keep_or_free(%c: i1, %a: !m, %cell: memref<!m>) {
  scf.if %c {
    memref.store %a, %cell[] : memref<!m>
  } else {
    memref.dealloc %a : !m
  }
  return
}
func.func @in_a_global(%c: i1) {
  %cache = memref.get_global @cache : memref<!m>
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may never be freed}}
  call @keep_or_free(%c, %a, %cache) : (i1, !m, memref<!m>) -> ()
  return
}

// The callee's free is the only one that this argument gets.
// CHECK-LABEL: @hands_over
// CHECK: call @keep_or_free(
func.func @hands_over(%c: i1, %given: !m) {
  %cell = memref.alloca() : memref<!m>
  call @keep_or_free(%c, %given, %cell) : (i1, !m, memref<!m>) -> ()
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may never be freed}}
  memref.store %a, %cell[] : memref<!m>
  return
}

// -----

// CHECK-LABEL: @set_or_free(
// CHECK: memref.dealloc %a
!m = memref<2xi64>
memref.global "private" @cache : memref<!m> = uninitialized
func.func @set_or_free(%c: i1, %a: !m) {
  %cache = memref.get_global @cache : memref<!m>
  cf.cond_br %c, ^set, ^free
^set:
  memref.store %a, %cache[] : memref<!m>
  return
^free:
  memref.dealloc %a : !m
  return
}
func.func @through_a_setter(%c: i1) {
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may never be freed}}
  call @set_or_free(%c, %a) : (i1, !m) -> ()
  return
}

// -----

// CHECK-LABEL: @in_its_own_container
// CHECK: memref.dealloc %a
!m = memref<2xi64>
func.func @in_its_own_container(%c: i1, %a: !m, %i: index) {
  %list = memref.alloca() : memref<2x!m>
  scf.if %c {
    // expected-warning @+1 {{may never be freed}}
    memref.store %a, %list[%i] : memref<2x!m>
  } else {
    memref.dealloc %a : !m
  }
  return
}

// -----

// CHECK-LABEL: @through_a_merge
// CHECK: memref.dealloc %x
!m = memref<2xi64>
func.func @through_a_merge(%c: i1, %other: !m, %i: index) {
  %list = memref.alloca() : memref<2x!m>
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @+1 {{may never be freed}}
  memref.store %a, %list[%i] : memref<2x!m>
  %x = arith.select %c, %a, %other : !m
  memref.dealloc %x : !m
  return
}

// -----

// A manual free says that the program knows.
// CHECK-LABEL: @manual
// CHECK: memref.dealloc %x
!m = memref<2xi64>
func.func @manual(%i: index) {
  %list = memref.alloca() : memref<2x!m>
  %a = memref.alloc() : !m
  memref.store %a, %list[%i] : memref<2x!m>
  %x = memref.load %list[%i] : memref<2x!m>
  memref.dealloc %x {bufferization.manual_deallocation} : !m
  return
}

// -----

// The callee's free may take the argument, which is in no cluster since its address is kept.
// CHECK-LABEL: @with_a_lost_argument
// CHECK: call @keep_or_free(
!m = memref<2xi64>
func.func private @keep_or_free(%c: i1, %a: !m, %list: memref<2x!m>) {
  scf.if %c {
    affine.store %a, %list[0] : memref<2x!m>
  } else {
    memref.dealloc %a : !m
  }
  return
}
func.func @with_a_lost_argument(%c: i1, %d: i1, %given: !m, %out: memref<index>) {
  %list = memref.alloca() : memref<2x!m>
  %address = memref.extract_aligned_pointer_as_index %given : !m -> index
  memref.store %address, %out[] : memref<index>
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : !m
  %either = arith.select %d, %a, %given : !m
  // expected-warning @+1 {{may never be freed}}
  call @keep_or_free(%c, %either, %list) : (i1, !m, memref<2x!m>) -> ()
  return
}
