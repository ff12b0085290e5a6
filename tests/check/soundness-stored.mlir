// RUN: %expect-verdicts %s
// A loaded buffer is known to be freed only if all that can be in its box is.

// Each trip stores a buffer and frees it.
// verdict: error use-after-free
!m = memref<4xf32>
!box = memref<2x!m>
func.func @f(%n: index, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %box = memref.alloca() : !box
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %box[%i] : !box
    memref.dealloc %a : !m
  }
  %b = memref.load %box[%k] : !box
  memref.copy %b, %b : !m to !m
  return
}

// -----

// A callee has it stored, and frees it.
// verdict: error use-after-free
!m = memref<4xf32>
!box = memref<2x!m>
func.func private @put(%box: !box, %k: index, %a: !m) {
  memref.store %a, %box[%k] : !box
  return
}
func.func private @fill(%box: !box, %k: index) {
  %a = memref.alloc() : !m
  call @put(%box, %k, %a) : (!box, index, !m) -> ()
  memref.dealloc %a : !m
  return
}
func.func @f(%k: index) {
  %box = memref.alloca() : !box
  call @fill(%box, %k) : (!box, index) -> ()
  %b = memref.load %box[%k] : !box
  memref.copy %b, %b : !m to !m
  return
}

// -----

// The free comes after the use.
// verdict: proved
!m = memref<4xf32>
!box = memref<2x!m>
func.func @f(%k: index, %c: i1) {
  %box = memref.alloca() : !box
  %a = memref.alloc() : !m
  memref.store %a, %box[%k] : !box
  scf.if %c {
    %b = memref.load %box[%k] : !box
    memref.copy %b, %b : !m to !m
  }
  memref.dealloc %a : !m
  return
}

// -----

// A live buffer takes the freed one's place.
// verdict: unproved leak
!m = memref<4xf32>
!box = memref<2x!m>
func.func @f(%k: index, %x: !m, %other: !box) {
  %box = memref.alloca() : !box
  %a = memref.alloc() : !m
  memref.store %a, %box[%k] : !box
  memref.dealloc %a : !m
  %live = memref.alloc() : !m
  memref.store %live, %box[%k] : !box
  %b = memref.load %box[%k] : !box
  memref.copy %b, %b : !m to !m
  return
}

// -----

// So does an argument.
// verdict: unproved use-after-free
!m = memref<4xf32>
!box = memref<2x!m>
func.func @f(%k: index, %x: !m, %other: !box) {
  %box = memref.alloca() : !box
  %a = memref.alloc() : !m
  memref.store %a, %box[%k] : !box
  memref.dealloc %a : !m
  memref.store %x, %box[%k] : !box
  %b = memref.load %box[%k] : !box
  memref.copy %b, %b : !m to !m
  return
}

// -----

// The box is filled from another.
// verdict: unproved escape
!m = memref<4xf32>
!box = memref<2x!m>
func.func @f(%k: index, %x: !m, %other: !box) {
  %box = memref.alloca() : !box
  %a = memref.alloc() : !m
  memref.store %a, %box[%k] : !box
  memref.dealloc %a : !m
  memref.copy %other, %box : !box to !box
  %b = memref.load %box[%k] : !box
  memref.copy %b, %b : !m to !m
  return
}

// -----

// Code elsewhere may fill it.
// verdict: unproved escape
!m = memref<4xf32>
!box = memref<2x!m>
func.func private @fill(!box)
func.func @f(%k: index, %x: !m, %other: !box) {
  %box = memref.alloca() : !box
  %a = memref.alloc() : !m
  memref.store %a, %box[%k] : !box
  memref.dealloc %a : !m
  call @fill(%box) : (!box) -> ()
  %b = memref.load %box[%k] : !box
  memref.copy %b, %b : !m to !m
  return
}

// -----

// A callee leaves a live buffer in it.
// verdict: unproved leak
!m = memref<4xf32>
!box = memref<2x!m>
func.func private @fill(%box: !box, %k: index) {
  %a = memref.alloc() : !m
  memref.store %a, %box[%k] : !box
  return
}
func.func @f(%k: index, %x: !m, %other: !box) {
  %box = memref.alloca() : !box
  %a = memref.alloc() : !m
  memref.store %a, %box[%k] : !box
  memref.dealloc %a : !m
  call @fill(%box, %k) : (!box, index) -> ()
  %b = memref.load %box[%k] : !box
  memref.copy %b, %b : !m to !m
  return
}

// -----

// The load is from the caller's box.
// verdict: proved
!m = memref<4xf32>
!box = memref<2x!m>
func.func @f(%k: index, %x: !m, %other: !box) {
  %box = memref.alloca() : !box
  %a = memref.alloc() : !m
  memref.store %a, %box[%k] : !box
  memref.dealloc %a : !m
  %same = memref.cast %other : !box to !box
  %b = memref.load %same[%k] : !box
  memref.copy %b, %b : !m to !m
  return
}

// -----

// A caller elsewhere may free the argument between the two calls.
// verdict: unproved escape
!m = memref<4xf32>
memref.global "private" @box : memref<!m> = uninitialized
func.func @keep(%a: !m) {
  %box = memref.get_global @box : memref<!m>
  memref.store %a, %box[] : memref<!m>
  return
}
func.func @use(%out: !m) {
  %box = memref.get_global @box : memref<!m>
  %a = memref.load %box[] : memref<!m>
  memref.copy %a, %out : !m to !m
  return
}

// -----

// The same through a choice and a callee.
// verdict: unproved escape
!m = memref<4xf32>
func.func private @keep(%c: i1, %a: !m, %b: !m, %box: memref<!m>) {
  %either = arith.select %c, %a, %b : !m
  memref.store %either, %box[] : memref<!m>
  return
}
func.func @f(%c: i1, %a: !m, %b: !m, %box: memref<!m>) {
  call @keep(%c, %a, %b, %box) : (i1, !m, !m, memref<!m>) -> ()
  return
}
