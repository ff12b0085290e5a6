// RUN: tenure-opt %s --verify-memory --split-input-file --verify-diagnostics
// Each buffer is freed once, after its last use. A part that expects nothing is proved.

// Freed after its use.
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  memref.copy %a, %a : !m to !m
  memref.dealloc %a : !m
  return
}

// -----

// Never freed.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-error @below {{%a is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  memref.copy %a, %a : !m to !m
  return
}

// -----

// Never used either.
!m = memref<4xf32>
func.func @f() {
  // expected-error @below {{%a is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  %a = memref.alloc() : !m
  return
}

// -----

// Freed on each side of a branch.
!m = memref<4xf32>
func.func @f(%c: i1) {
  %a = memref.alloc() : !m
  scf.if %c {
    memref.dealloc %a : !m
  } else {
    memref.copy %a, %a : !m to !m
    memref.dealloc %a : !m
  }
  return
}

// -----

// Freed on one side.
!m = memref<4xf32>
func.func @f(%c: i1) {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-error @below {{%a is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  // expected-note @below {{the condition is false}}
  scf.if %c {
    memref.dealloc %a : !m
  }
  return
}

// -----

// Freed twice.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{it is freed here}}
  memref.dealloc %a : !m
  // expected-error @below {{%a is freed twice [double-free]}}
  memref.dealloc %a : !m
  return
}

// -----

// Freed twice on one path.
!m = memref<4xf32>
func.func @f(%c: i1) {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{the condition is true}}
  cf.cond_br %c, ^early, ^end
^early:
  // expected-note @below {{it is freed here}}
  memref.dealloc %a : !m
  cf.br ^end
^end:
  // expected-error @below {{%a is freed twice [double-free]}}
  memref.dealloc %a : !m
  return
}

// -----

// Used after its free.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{it is freed here}}
  memref.dealloc %a : !m
  // expected-error @below {{%a is used after it is freed [use-after-free]}}
  memref.copy %a, %a : !m to !m
  return
}

// -----

// Returned after its free.
!m = memref<4xf32>
func.func @f() -> !m {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{it is freed here}}
  memref.dealloc %a : !m
  // expected-error @below {{%a is used after it is freed [use-after-free]}}
  return %a : !m
}

// -----

// The size of a freed buffer is in its descriptor.
!m = memref<4xf32>
func.func @f(%i: index) -> index {
  %a = memref.alloc() : !m
  memref.dealloc %a : !m
  %n = memref.dim %a, %i : !m
  return %n : index
}

// -----

// One case of a switch forgets the free.
!m = memref<4xf32>
func.func @f(%k: i32) {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-error @below {{%a is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  // expected-note @below {{this branches to ^forgets}}
  cf.switch %k : i32, [default: ^frees, 1: ^forgets]
^frees:
  memref.dealloc %a : !m
  return
^forgets:
  return
}

// -----

// So does one region.
!m = memref<4xf32>
func.func @f(%k: index) {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  scf.index_switch %k
  case 1 {
    // expected-error @below {{%a is leaked: it is not freed, and nothing refers to it after this op [leak]}}
    // expected-note @below {{the region that starts here is chosen}}
    scf.yield
  }
  default {
    memref.dealloc %a : !m
  }
  return
}

// -----

// The stack is not freed.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloca() : !m
  // expected-error @below {{%a is freed, but is on the stack [free-of-stack]}}
  memref.dealloc %a : !m
  return
}

// -----

// Nor is a global.
!m = memref<4xf32>
memref.global @g : !m
func.func @f() {
  // expected-note @below {{the buffer comes from here}}
  %a = memref.get_global @g : !m
  // expected-error @below {{%a is freed, but is a global [free-of-global]}}
  memref.dealloc %a : !m
  return
}

// -----

// Device memory goes back to the device.
!m = memref<4xf32>
func.func @f() {
  %a = gpu.alloc () : !m
  gpu.dealloc %a : !m
  return
}

// -----

// The heap cannot take it.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = gpu.alloc () : !m
  // expected-error @below {{%a is freed by the wrong allocator [wrong-allocator]}}
  memref.dealloc %a : !m
  return
}

// -----

// A realloc frees its source, and its result must be freed.
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  %b = memref.realloc %a : !m to memref<8xf32>
  memref.dealloc %b : memref<8xf32>
  return
}

// -----

// The source of a realloc is gone.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{it is freed here}}
  %b = memref.realloc %a : !m to memref<8xf32>
  // expected-error @below {{%a is used after it is freed [use-after-free]}}
  memref.copy %a, %a : !m to !m
  memref.dealloc %b : memref<8xf32>
  return
}

// -----

// The result of a realloc is dropped.
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  // expected-error @below {{%b is leaked: it is not freed, and nothing refers to it after this op [leak]}}
  %b = memref.realloc %a : !m to memref<8xf32>
  return
}

// -----

// A slot is used inside its scope.
!m = memref<4xf32>
func.func @f() {
  memref.alloca_scope {
    %a = memref.alloca() : !m
    memref.copy %a, %a : !m to !m
  }
  return
}

// -----

// A slot is used after its scope.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{its stack scope ends here}}
  %r = memref.alloca_scope -> !m {
    // expected-note @below {{the buffer is allocated here}}
    %a = memref.alloca() : !m
    memref.alloca_scope.return %a : !m
  }
  // expected-error @below {{%r is used after it is freed [use-after-free]}}
  memref.copy %r, %r : !m to !m
  return
}

// -----

// A frozen flag is the flag, and a base buffer is the buffer.
// verdict: proved
func.func @f(%c: i1, %m: memref<f32>) {
  %a = memref.alloc() : memref<f32>
  %frozen = llvm.freeze %c : i1
  %chosen = arith.select %frozen, %a, %m : memref<f32>
  scf.if %c {
    %base, %offset = memref.extract_strided_metadata %chosen : memref<f32> -> memref<f32>, index
    memref.dealloc %base : memref<f32>
  } else {
    memref.dealloc %a : memref<f32>
  }
  return
}
