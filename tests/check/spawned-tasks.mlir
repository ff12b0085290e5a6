// RUN: %expect-verdicts %s --load-dialect=%S/Inputs/foreign.ops
// A task with no token ends at a wait for its kind, or with an op that encloses it.

// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: error free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.wait"() : () -> ()
  "ftn.task"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "ftn.done"() : () -> ()
  }) : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: error free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.wait_for_others"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: error free-during-task
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "ftn.done"() : () -> ()
  }) : () -> ()
  scf.if %c {
    "ftn.wait"() : () -> ()
  }
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: proved
func.func @f(%n: index) {
  %a = memref.alloc() : memref<f32>
  scf.for %i = %n to %n step %n {
    "ftn.task"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "ftn.done"() : () -> ()
    }) : () -> ()
  }
  "ftn.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// The call may wait.
// verdict: unproved free-during-task
func.func private @sync()
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "ftn.done"() : () -> ()
  }) : () -> ()
  call @sync() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// A plain wait is not for the tasks of tasks.
// verdict: unproved free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    "ftn.task"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "ftn.done"() : () -> ()
    }) : () -> ()
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    "ftn.task"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "ftn.done"() : () -> ()
    }) : () -> ()
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.barrier"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    "ftn.task"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "ftn.done"() : () -> ()
    }) : () -> ()
    "ftn.wait"() : () -> ()
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.team"() ({
    "ftn.once"() ({
      "ftn.task"() ({
        "ftn.task"() ({
          memref.copy %a, %a : memref<f32> to memref<f32>
          "ftn.done"() : () -> ()
        }) : () -> ()
        "ftn.done"() : () -> ()
      }) : () -> ()
      "ftn.done"() : () -> ()
    }) : () -> ()
    "ftn.done"() : () -> ()
  }) : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// An enclosing op ends only the tasks inside it.
// verdict: error free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    memref.copy %a, %a : memref<f32> to memref<f32>
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.team"() ({
    "ftn.barrier"() : () -> ()
    "ftn.done"() : () -> ()
  }) : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.once"() ({
    "ftn.task"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "ftn.done"() : () -> ()
    }) : () -> ()
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// Other threads have spawned these.
// verdict: unproved free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.each"() ({
    "ftn.task"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "ftn.done"() : () -> ()
    }) : () -> ()
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// The wait is not for the task of an earlier run.
// verdict: unproved free-during-task
func.func @f() {
  %a = memref.alloc() : memref<f32>
  "ftn.task"() ({
    "ftn.barrier"() : () -> ()
    "ftn.task"() ({
      memref.copy %a, %a : memref<f32> to memref<f32>
      "ftn.done"() : () -> ()
    }) : () -> ()
    "ftn.done"() : () -> ()
  }) : () -> ()
  "ftn.wait"() : () -> ()
  memref.dealloc %a : memref<f32>
  return
}
