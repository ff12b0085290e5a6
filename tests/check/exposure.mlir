// RUN: %expect-verdicts %s --load-dialect=%S/Inputs/foreign.ops --allow-unregistered-dialect
// Work with no token may be awaited by any op that the checker cannot see into.

// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "other.spawn"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "other.end"() : () -> ()
  }) : () -> ()
  "other.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: unproved free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "other.spawn"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "other.end"() : () -> ()
  }) : () -> ()
  memref.dealloc %a : memref<f32>
  "other.wait"() : () -> ()
  return
}

// -----

// Either op may be the one that waits.
// verdict: unproved free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "other.spawn"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "other.end"() : () -> ()
  }) : () -> ()
  "other.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  "other.wait"() : () -> ()
  return
}

// -----

// With no later op, only the op itself can wait for its region.
// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "other.spawn"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "other.end"() : () -> ()
  }) : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// An op that exposes its operand says that it does not wait.
// verdict: unproved free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  "other.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// The wait is on one path only.
// verdict: unproved free-during-task
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<f32>
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  scf.if %c {
    "other.wait"() : () -> ()
  }
  memref.dealloc %a : memref<f32>
  return
}

// -----

// Each iteration waits for its own work.
// verdict: proved
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    %a = memref.alloc() : memref<f32>
    "other.spawn"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "other.end"() : () -> ()
    }) : () -> ()
    "other.wait"() : () -> ()
    memref.dealloc %a : memref<f32>
  }
  "other.wait"() : () -> ()
  return
}

// -----

// verdict: unproved free-during-task
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    %a = memref.alloc() : memref<f32>
    "other.spawn"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "other.end"() : () -> ()
    }) : () -> ()
    memref.dealloc %a : memref<f32>
  }
  "other.wait"() : () -> ()
  return
}

// -----

// The wait is for the work of the iteration before.
// verdict: unproved free-during-task
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    "other.wait"() : () -> ()
    %a = memref.alloc() : memref<f32>
    "other.spawn"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "other.end"() : () -> ()
    }) : () -> ()
    memref.dealloc %a : memref<f32>
  }
  return
}

// -----

// The buffer is exposed under another name.
// verdict: unproved free-during-task
func.func @f(%c: i1, %m: memref<f32>) {
  %b = memref.alloc() : memref<f32>
  %a = arith.select %c, %b, %m : memref<f32>
  "other.spawn"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "other.end"() : () -> ()
  }) : () -> ()
  memref.dealloc %b : memref<f32>
  "other.wait"() : () -> ()
  return
}

// -----

// Helpers hide both ops.
// verdict: unproved free-during-task
func.func private @submit(%a: memref<f32>) {
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  return
}
func.func private @sync() {
  "other.wait"() : () -> ()
  return
}
func.func @f() {
  %a = memref.alloc() : memref<f32>
  call @submit(%a) : (memref<f32>) -> ()
  memref.dealloc %a : memref<f32>
  call @sync() : () -> ()
  return
}

// -----

// verdict: proved
func.func private @submit(%a: memref<f32>) {
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  return
}
func.func private @sync() {
  "other.wait"() : () -> ()
  return
}
func.func @f() {
  %a = memref.alloc() : memref<f32>
  call @submit(%a) : (memref<f32>) -> ()
  call @sync() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// A helper frees the buffer.
// verdict: unproved free-during-task
func.func private @drop(%a: memref<f32>) {
  memref.dealloc %a : memref<f32>
  return
}
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  call @drop(%a) : (memref<f32>) -> ()
  "other.wait"() : () -> ()
  return
}

// -----

// A helper returns a buffer that it has exposed.
// verdict: unproved free-during-task
func.func private @start() -> memref<f32> {
  %a = memref.alloc() : memref<f32>
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  return %a : memref<f32>
}
func.func @f() {
  %a = call @start() : () -> memref<f32>
  memref.dealloc %a : memref<f32>
  "other.wait"() : () -> ()
  return
}

// -----

// verdict: unproved free-during-task
func.func @f() {
  memref.alloca_scope {
    %a = memref.alloca() : memref<f32>
    "ftn.enqueue"(%a) : (memref<f32>) -> ()
  }
  "other.wait"() : () -> ()
  return
}

// -----

// verdict: unproved outlasting-task
func.func @f() {
  %a = memref.alloca() : memref<f32>
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  return
}

// -----

// A caller elsewhere may free the argument at once.
// verdict: unproved outlasting-task
func.func @f(%a: memref<f32>) {
  "ftn.enqueue"(%a) : (memref<f32>) -> ()
  return
}
