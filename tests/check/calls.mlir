// RUN: tenure-opt %s --verify-memory --split-input-file --verify-diagnostics \
// RUN:   --load-dialect=%S/Inputs/runtime.ops
// The ABI binds what code elsewhere can call. Other calls follow what the callee does. A part that expects nothing is proved.

// A new buffer is returned.
!m = memref<4xf32>
func.func @f() -> !m {
  %a = memref.alloc() : !m
  return %a : !m
}

// -----

// A slot is returned.
!m = memref<4xf32>
func.func @f() -> !m {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloca() : !m
  // expected-error @below {{%a is returned, but is on the function's stack [returned-stack]}}
  return %a : !m
}

// -----

// An argument is returned.
!m = memref<4xf32>
// expected-note @below {{the buffer is an argument of this function}}
func.func @f(%a: !m) -> !m {
  // expected-error @below {{%a is returned without a copy, though the ABI has the caller free it [returned-unowned]}}
  return %a : !m
}

// -----

// A global is returned.
!m = memref<4xf32>
memref.global @g : !m
func.func @f() -> !m {
  // expected-note @below {{the buffer comes from here}}
  %a = memref.get_global @g : !m
  // expected-error @below {{%a is returned without a copy, though the ABI has the caller free it [returned-unowned]}}
  return %a : !m
}

// -----

// An argument is freed.
!m = memref<4xf32>
// expected-note @below {{the buffer is an argument of this function}}
func.func @f(%a: !m) {
  // expected-error @below {{%a is freed, but the ABI only lends it to the function [free-of-borrowed]}}
  memref.dealloc %a : !m
  return
}

// -----

// A private function may free its argument.
!m = memref<4xf32>
func.func private @consume(%x: !m) {
  memref.dealloc %x : !m
  return
}
func.func @f() {
  %a = memref.alloc() : !m
  call @consume(%a) : (!m) -> ()
  return
}

// -----

// Its caller may then not use it.
!m = memref<4xf32>
func.func private @consume(%x: !m) {
  memref.dealloc %x : !m
  return
}
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{this call frees it}}
  call @consume(%a) : (!m) -> ()
  // expected-error @below {{%a is used after it is freed [use-after-free]}}
  memref.copy %a, %a : !m to !m
  return
}

// -----

// Nor give it a slot.
!m = memref<4xf32>
func.func private @consume(%x: !m) {
  // expected-note @below {{the call leads to this op}}
  memref.dealloc %x : !m
  return
}
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloca() : !m
  // expected-error @below {{in this call, a buffer is freed, but is on the stack [free-of-stack]}}
  call @consume(%a) : (!m) -> ()
  return
}

// -----

// A private function may return its argument.
!m = memref<4xf32>
func.func private @id(%x: !m) -> !m {
  return %x : !m
}
func.func @f() {
  %a = memref.alloc() : !m
  %b = call @id(%a) : (!m) -> !m
  memref.dealloc %b : !m
  return
}

// -----

// A callee is given one buffer twice.
!m = memref<4xf32>
func.func private @g(%x: !m, %y: !m) {
  memref.dealloc %x : !m
  // expected-note @below {{the call leads to this op}}
  memref.copy %y, %y : !m to !m
  return
}
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-error @below {{in this call, a buffer is used after it is freed [use-after-free]}}
  call @g(%a, %a) : (!m, !m) -> ()
  return
}

// -----

// Ownership goes down a recursion, and comes back.
!m = memref<4xf32>
func.func private @again() -> i1
func.func private @down(%x: !m) -> !m {
  %c = call @again() : () -> i1
  cf.cond_br %c, ^deeper, ^end
^deeper:
  %new = memref.alloc() : !m
  memref.dealloc %x : !m
  %r = call @down(%new) : (!m) -> !m
  return %r : !m
^end:
  return %x : !m
}
func.func @f() {
  %a = memref.alloc() : !m
  %b = call @down(%a) : (!m) -> !m
  memref.dealloc %b : !m
  return
}

// -----

// The result of the recursion is dropped.
!m = memref<4xf32>
func.func private @again() -> i1
func.func private @down(%x: !m) -> !m {
  %c = call @again() : () -> i1
  cf.cond_br %c, ^deeper, ^end
^deeper:
  %new = memref.alloc() : !m
  memref.dealloc %x : !m
  %r = call @down(%new) : (!m) -> !m
  return %r : !m
^end:
  return %x : !m
}
func.func @f() {
  %a = memref.alloc() : !m
  // expected-error @below {{%b is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  %b = call @down(%a) : (!m) -> !m
  return
}

// -----

// An indirect call keeps the ABI.
!m = memref<4xf32>
func.func @f(%g: (!m) -> !m) {
  %a = memref.alloc() : !m
  %b = call_indirect %g(%a) : (!m) -> !m
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  return
}

// -----

// So its result must be freed.
!m = memref<4xf32>
func.func @f(%g: (!m) -> !m) {
  %a = memref.alloc() : !m
  // expected-error @below {{%b is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  %b = call_indirect %g(%a) : (!m) -> !m
  memref.dealloc %a : !m
  return
}

// -----

// A function whose address is taken must keep it too.
!m = memref<4xf32>
// expected-note @below {{the buffer is an argument of this function}}
func.func private @consume(%x: !m) {
  // expected-error @below {{%x is freed, but the ABI only lends it to the function [free-of-borrowed]}}
  memref.dealloc %x : !m
  return
}
func.func @f() -> ((!m) -> ()) {
  %g = constant @consume : (!m) -> ()
  return %g : (!m) -> ()
}

// -----

// An external function borrows its arguments, and gives away its results.
!m = memref<4xf32>
func.func private @g(!m) -> !m
func.func @f() {
  %a = memref.alloc() : !m
  // expected-error @below {{%b is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  %b = call @g(%a) : (!m) -> !m
  memref.dealloc %a : !m
  return
}

// -----

// Definitions say that one returns a view, and that another frees.
!m = memref<4xf32>
func.func private @release(!m)
func.func private @same(!m) -> !m
func.func @f() {
  %a = memref.alloc() : !m
  %b = call @same(%a) : (!m) -> !m
  call @release(%b) : (!m) -> ()
  return
}

// -----

// So one more free is too many.
!m = memref<4xf32>
func.func private @release(!m)
func.func private @same(!m) -> !m
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  %b = call @same(%a) : (!m) -> !m
  // expected-note @below {{this call frees it}}
  call @release(%b) : (!m) -> ()
  // expected-error @below {{%a is freed twice [double-free]}}
  memref.dealloc %a : !m
  return
}

// -----

// A definition says that one keeps its argument.
!m = memref<4xf32>
func.func private @remember(!m)
func.func @f() {
  // expected-note @below {{the buffer comes from here}}
  %a = memref.alloc() : !m
  // expected-warning @below {{unproved: %a may be kept by this op, and cannot be followed from here [escape]}}
  call @remember(%a) : (!m) -> ()
  memref.dealloc %a : !m
  return
}
