// RUN: %expect-verdicts %s
// A container that frees what it holds must be filled once, changed by exchanges, and drained once.

// One loop fills it, and another frees each element.
// verdict: proved
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  %x = memref.load %c[%j] : !c
  memref.copy %x, %x : !m to !m
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// An element is replaced.
// verdict: proved
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  %new = memref.alloc() : !m
  %old = memref.load %c[%k] : !c
  memref.store %new, %c[%k] : !c
  memref.dealloc %old : !m
  %x = memref.load %c[%j] : !c
  memref.copy %x, %x : !m to !m
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// An element is used after the drain.
// verdict: unproved use-after-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  %x = memref.load %c[%j] : !c
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.copy %x, %x : !m to !m
  memref.dealloc %c : !c
  return
}

// -----

// An element is loaded after the drain.
// verdict: unproved contents
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  %x = memref.load %c[%j] : !c
  memref.copy %x, %x : !m to !m
  memref.dealloc %c : !c
  return
}

// -----

// An element may be the one that was replaced.
// verdict: unproved use-after-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  %x = memref.load %c[%j] : !c
  %new = memref.alloc() : !m
  %old = memref.load %c[%k] : !c
  memref.store %new, %c[%k] : !c
  memref.dealloc %old : !m
  memref.copy %x, %x : !m to !m
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// It is never drained.
// verdict: unproved leak
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  %new = memref.alloc() : !m
  %old = memref.load %c[%k] : !c
  memref.store %new, %c[%k] : !c
  memref.dealloc %old : !m
  memref.dealloc %c : !c
  return
}

// -----

// Nothing frees an element.
// verdict: unproved leak
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  memref.dealloc %c : !c
  return
}

// -----

// It is drained twice.
// verdict: unproved contents
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// It is filled twice.
// verdict: unproved contents
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// It is never filled.
// verdict: unproved contents
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// One buffer fills every place.
// verdict: unproved contents
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  %a = memref.alloc() : !m
  scf.for %i = %c0 to %n step %c1 {
    memref.store %a, %c[%i] : !c
  }
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// An element is freed by its own name too.
// verdict: unproved double-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
    memref.dealloc %a : !m
  }
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// The drain starts late.
// verdict: unproved unknown-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  scf.for %i = %c1 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// The drain ends elsewhere.
// verdict: unproved unknown-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  scf.for %i = %c0 to %k step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// The drain skips places.
// verdict: unproved unknown-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  scf.for %i = %c0 to %n step %k {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// The drain is of a part.
// verdict: unproved unknown-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  %part = memref.subview %c[0] [%k] [1] : !c to memref<?x!m, strided<[1]>>
  scf.for %i = %c0 to %k step %c1 {
    %e = memref.load %part[%i] : memref<?x!m, strided<[1]>>
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// The new element goes to another place.
// verdict: unproved unknown-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    memref.store %a, %c[%i] : !c
  }
  %new = memref.alloc() : !m
  %old = memref.load %c[%k] : !c
  memref.store %new, %c[%j] : !c
  memref.dealloc %old : !m
  scf.for %i = %c0 to %n step %c1 {
    %e = memref.load %c[%i] : !c
    memref.dealloc %e : !m
  }
  memref.dealloc %c : !c
  return
}

// -----

// A callee that is given the container twice sees its own store.
// verdict: unproved use-after-free
!m = memref<4xf32>
!c = memref<?x!m>
func.func private @both(%to: !c, %from: !c, %j: index) {
  %b = memref.alloc() : !m
  memref.store %b, %to[%j] : !c
  %x = memref.load %from[%j] : !c
  memref.dealloc %b : !m
  memref.copy %x, %x : !m to !m
  return
}
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  %a = memref.alloc() : !m
  memref.store %a, %c[%j] : !c
  func.call @both(%c, %c, %k) : (!c, !c, index) -> ()
  memref.dealloc %a : !m
  memref.dealloc %c : !c
  return
}

// -----

// A callee leaves its stack in the container.
// verdict: error returned-stack
!m = memref<4xf32>
!c = memref<?x!m>
func.func private @put(%c: !c, %k: index) {
  %s = memref.alloca() : !m
  memref.store %s, %c[%k] : !c
  return
}
func.func @f(%n: index, %k: index, %j: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = memref.alloc(%n) : !c
  func.call @put(%c, %k) : (!c, index) -> ()
  memref.dealloc %c : !c
  return
}

// -----

// What a function stores for a caller is no leak of its own.
// verdict: proved
!m = memref<4xf32>
!c = memref<?x!m>
func.func private @put(%c: !c, %k: index) {
  %a = memref.alloc() : !m
  memref.store %a, %c[%k] : !c
  return
}
