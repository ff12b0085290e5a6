// RUN: %expect-verdicts %s --allow-unregistered-dialect --load-dialect=%S/Inputs/soundness.ops
// Calls, exits and definitions that could hide a fault, or suggest one that is not there.

// Code outside any function.
// verdict: unproved escape
!m = memref<4xf32>
%a = memref.alloc() : !m
memref.dealloc %a : !m
memref.dealloc %a : !m

// -----

// A function of an unknown dialect.
// verdict: unproved escape
!m = memref<4xf32>
"other.func"() ({
  %a = memref.alloc() : !m
  "other.return"() : () -> ()
}) : () -> ()

// -----

// A task that frees what its caller has only borrowed.
// verdict: unproved escape
!m = memref<4xf32>
async.func private @g(%a: !m) -> !async.token {
  memref.dealloc %a : !m
  return
}
func.func @f(%a: !m) {
  %t = async.call @g(%a) : (!m) -> !async.token
  async.await %t : !async.token
  return
}

// -----

// A task that leaks only for some flags.
// verdict: unproved escape
!m = memref<4xf32>
async.func private @g(%c: i1) -> !async.token {
  %a = memref.alloc() : !m
  scf.if %c {
    memref.dealloc %a : !m
  }
  return
}
func.func @f(%c: i1) {
  %t = async.call @g(%c) : (i1) -> !async.token
  async.await %t : !async.token
  return
}

// -----

// A callee frees a global that it gets in a future.
// verdict: unproved escape
!m = memref<4xf32>
memref.global @x : !m = uninitialized
func.func private @g(%v: !async.value<!m>) {
  %a = async.await %v : !async.value<!m>
  memref.dealloc %a : !m
  return
}
func.func @f() {
  %x = memref.get_global @x : !m
  %t, %v = async.execute -> !async.value<!m> {
    async.yield %x : !m
  }
  call @g(%v) : (!async.value<!m>) -> ()
  return
}

// -----

// A call through a value may return another allocator's buffer.
// verdict: unproved unknown-free
!m = memref<4xf32>
func.func private @g() -> !m {
  %a = gpu.alloc () : !m
  return %a : !m
}
func.func @f() {
  %g = func.constant @g : () -> !m
  %a = func.call_indirect %g() : () -> !m
  memref.dealloc %a : !m
  return
}

// -----

// The same, through a merge.
// verdict: unproved unknown-free
!m = memref<4xf32>
func.func private @g(%c: i1) -> !m {
  %r = scf.if %c -> !m {
    %a = gpu.alloc () : !m
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    scf.yield %b : !m
  }
  return %r : !m
}
func.func @f(%c: i1) {
  %g = func.constant @g : (i1) -> !m
  %a = func.call_indirect %g(%c) : (i1) -> !m
  memref.dealloc %a : !m
  return
}

// -----

// A call through a value that keeps the ABI.
// verdict: proved
!m = memref<4xf32>
func.func private @g(%c: i1) -> !m {
  %r = scf.if %c -> !m {
    %a = memref.alloc() : !m
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    scf.yield %b : !m
  }
  return %r : !m
}
func.func @f(%c: i1) {
  %g = func.constant @g : (i1) -> !m
  %a = func.call_indirect %g(%c) : (i1) -> !m
  memref.dealloc %a : !m
  return
}

// -----

// A call through a value may reach an external function that returns its argument.
// verdict: unproved unknown-free
!m = memref<4xf32>
func.func private @same(!m) -> !m
func.func @f() {
  %a = memref.alloc() : !m
  %g = func.constant @same : (!m) -> !m
  %b = func.call_indirect %g(%a) : (!m) -> !m
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  return
}

// -----

// Or one that frees it.
// verdict: unproved escape
!m = memref<4xf32>
func.func private @release(!m)
func.func @f(%a: !m) {
  %g = func.constant @release : (!m) -> ()
  func.call_indirect %g(%a) : (!m) -> ()
  return
}

// -----

// An external function frees an argument that it may also return.
// verdict: unproved escape
!m = memref<4xf32>
func.func private @regrow(!m) -> !m
func.func @f(%a: !m) {
  %b = call @regrow(%a) : (!m) -> !m
  return
}

// -----

// An external function allocates in a pool that an op empties.
// verdict: unproved pool
!m = memref<4xf32>
func.func private @carve() -> !m
func.func @f() {
  %a = call @carve() : () -> !m
  "s.reset"() : () -> ()
  memref.copy %a, %a : !m to !m
  return
}

// -----

// A pure external function does not look into a freed buffer.
// verdict: proved
!m = memref<4xf32>
func.func private @same(!m) -> !m
func.func @f() {
  %a = memref.alloc() : !m
  memref.dealloc %a : !m
  %b = call @same(%a) : (!m) -> !m
  return
}

// -----

// An op that is declared to free anything may free a borrowed buffer.
// verdict: unproved escape
!m = memref<4xf32>
func.func @f(%a: !m) {
  "s.drop_all"(%a) : (!m) -> ()
  return
}

// -----

// An op that waits for a token may still use its buffers.
// verdict: error use-after-free
!m = memref<4xf32>
func.func @f(%t: !async.token) {
  %a = memref.alloc() : !m
  memref.dealloc %a : !m
  "s.read_after"(%t, %a) : (!async.token, !m) -> ()
  return
}

// -----

// A pointer into a pointer into a buffer.
// verdict: unproved use-after-free
!m = memref<4xf32>
func.func @f() -> f32 {
  %a = memref.alloc() : !m
  %p = "s.pointer"(%a) : (!m) -> !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, f32
  memref.dealloc %a : !m
  %x = llvm.load %q : !llvm.ptr -> f32
  return %x : f32
}

// -----

// A user's terminator may return.
// verdict: unproved leak
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  "s.finish"() : () -> ()
}

// -----

// A callee's path that ends the program gives nothing back.
// verdict: proved
!m = memref<4xf32>
func.func private @g(%a: !m, %ok: i1) -> !m {
  cf.cond_br %ok, ^good, ^bad
^good:
  memref.dealloc %a : !m
  %b = memref.alloc() : !m
  return %b : !m
^bad:
  ub.unreachable
}
func.func @f(%ok: i1) {
  %a = memref.alloc() : !m
  %b = call @g(%a, %ok) : (!m, i1) -> !m
  memref.dealloc %b : !m
  return
}

// -----

// A flag keeps the callee from using a freed buffer.
// verdict: unproved use-after-free
!m = memref<4xf32>
func.func private @g(%a: !m, %c: i1) {
  scf.if %c {
    memref.copy %a, %a : !m to !m
  }
  return
}
func.func @f() {
  %false = arith.constant false
  %a = memref.alloc() : !m
  memref.dealloc %a : !m
  call @g(%a, %false) : (!m, i1) -> ()
  return
}

// -----

// A slot leaves the innermost of five scopes.
// verdict: unproved use-after-free
!m = memref<4xf32>
func.func @f() {
  memref.alloca_scope {
    memref.alloca_scope {
      memref.alloca_scope {
        memref.alloca_scope {
          %r = memref.alloca_scope -> !m {
            %a = memref.alloca() : !m
            memref.alloca_scope.return %a : !m
          }
          memref.copy %r, %r : !m to !m
        }
      }
    }
  }
  return
}
