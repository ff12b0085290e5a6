// A buffer that an OpenMP or OpenACC task uses is freed after the wait that is sure to end the task.
// If there is none, it is left to the program.
// RUN: tenure-opt %s --buffer-deallocation-pipeline 2>%t | mlir-opt-22 | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: grep -c warning: %t | FileCheck %s --check-prefix=LEAKS
// LEAKS: {{^}}8{{$}}

!buffer = memref<f32>

// CHECK-LABEL: func @taskwait
// CHECK: omp.taskwait
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: omp.barrier
func.func @taskwait(%x: f32) {
  %m = memref.alloc() : !buffer
  omp.task {
    memref.store %x, %m[] : !buffer
    omp.terminator
  }
  omp.taskwait
  omp.barrier
  return
}

// CHECK-LABEL: func @grandchild
// CHECK: omp.barrier
// CHECK-NEXT: memref.dealloc
func.func @grandchild(%x: f32) {
  %m = memref.alloc() : !buffer
  omp.task {
    omp.task {
      memref.store %x, %m[] : !buffer
      omp.terminator
    }
    omp.terminator
  }
  omp.taskwait
  omp.barrier
  return
}

// CHECK-LABEL: func @child_waits_for_its_own
// CHECK-COUNT-2: omp.taskwait
// CHECK-NEXT: memref.dealloc
func.func @child_waits_for_its_own(%x: f32) {
  %m = memref.alloc() : !buffer
  omp.task {
    omp.task {
      memref.store %x, %m[] : !buffer
      omp.terminator
    }
    omp.taskwait
    omp.terminator
  }
  omp.taskwait
  return
}

// CHECK-LABEL: func @partial_waits
// CHECK: omp.taskwait{{$}}
// CHECK-NEXT: memref.dealloc
func.func @partial_waits(%x: f32, %p: !llvm.ptr) {
  %m = memref.alloc() : !buffer
  omp.task {
    memref.store %x, %m[] : !buffer
    omp.terminator
  }
  omp.taskwait nowait
  omp.taskwait depend(taskdependin -> %p : !llvm.ptr)
  omp.taskgroup {
    omp.terminator
  }
  omp.single nowait {
    omp.terminator
  }
  omp.parallel {
    omp.barrier
    omp.terminator
  }
  omp.taskwait
  return
}

// CHECK-LABEL: func @taskgroup
// CHECK: omp.taskgroup
// CHECK-COUNT-3: }
// CHECK-NEXT: memref.dealloc
func.func @taskgroup(%x: f32) {
  %m = memref.alloc() : !buffer
  omp.taskgroup {
    omp.task {
      omp.task {
        memref.store %x, %m[] : !buffer
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @implicit_barrier
// CHECK: omp.single {
// CHECK: }
// CHECK-NEXT: memref.dealloc
func.func @implicit_barrier(%x: f32) {
  omp.parallel {
    %m = memref.alloc() : !buffer
    omp.masked {
      omp.task {
        memref.store %x, %m[] : !buffer
        omp.terminator
      }
      omp.terminator
    }
    omp.single {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @taskloops
// CHECK: omp.taskloop {
// CHECK-COUNT-2: }
// CHECK-NEXT: memref.dealloc
// CHECK: omp.taskwait
// CHECK-NEXT: memref.dealloc
func.func @taskloops(%x: f32, %n: i32) {
  %a = memref.alloc() : !buffer
  %b = memref.alloc() : !buffer
  omp.taskloop {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      memref.store %x, %a[] : !buffer
      omp.yield
    }
  }
  omp.taskloop nogroup {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      memref.store %x, %b[] : !buffer
      omp.yield
    }
  }
  omp.taskwait
  return
}

// The buffers of the iterations go on a list, whose helpers have three frees.
// CHECK-COUNT-3: memref.dealloc {{.*}}manual_deallocation
// CHECK-LABEL: func @tasks_in_a_loop(
// CHECK: omp.taskwait
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: call @tasks_in_a_loop_list_close
// CHECK-NEXT: memref.dealloc
func.func @tasks_in_a_loop(%x: f32) {
  %shared = memref.alloc() : !buffer
  affine.for %i = 0 to 4 {
    %left = memref.alloc() : !buffer
    omp.task {
      memref.copy %left, %shared : !buffer to !buffer
      omp.terminator
    }
  }
  omp.taskwait
  return
}

// The tasks may go on until the end of the parallel region, where the buffer is out of scope.
// CHECK-LABEL: func @ends_out_of_scope
func.func @ends_out_of_scope(%x: f32) {
  omp.parallel {
    %m = memref.alloc() : !buffer
    omp.task {
      memref.store %x, %m[] : !buffer
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @waits_on_one_path
func.func @waits_on_one_path(%x: f32, %c: i1) {
  %m = memref.alloc() : !buffer
  omp.task {
    memref.store %x, %m[] : !buffer
    omp.terminator
  }
  scf.if %c {
    omp.taskwait
  }
  return
}

func.func private @spawn(%m: !buffer, %x: f32) {
  omp.task {
    memref.store %x, %m[] : !buffer
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @callee_spawns
func.func @callee_spawns(%x: f32) {
  %m = memref.alloc() : !buffer
  call @spawn(%m, %x) : (!buffer, f32) -> ()
  return
}

// CHECK-LABEL: func @token_task_outlives_its_parent
func.func @token_task_outlives_its_parent(%x: f32) {
  %m = memref.alloc() : !buffer
  omp.task {
    %token = async.execute {
      memref.store %x, %m[] : !buffer
      async.yield
    }
    omp.terminator
  }
  omp.barrier
  return
}

// CHECK-LABEL: func @clause_keeps_its_operand
func.func @clause_keeps_its_operand() {
  %m = memref.alloc() : !buffer
  omp.parallel allocate(%m : !buffer -> %m : !buffer) {
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @every_queue
// CHECK: acc.wait{{$}}
// CHECK-NEXT: memref.dealloc
func.func @every_queue(%x: f32, %queue: i32) {
  %m = memref.alloc() : !buffer
  "acc.serial"(%queue) <{asyncOperandsDeviceType = [#acc.device_type<none>],
                         operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0>}> ({
    memref.store %x, %m[] : !buffer
    "acc.yield"() : () -> ()
  }) : (i32) -> ()
  "acc.wait"(%queue) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (i32) -> ()
  "acc.wait"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>}> : () -> ()
  return
}

// CHECK-LABEL: func @waits_that_prove_nothing
func.func @waits_that_prove_nothing(%x: f32, %queue: i32, %c: i1) {
  %m = memref.alloc() : !buffer
  "acc.serial"() <{asyncOnly = [#acc.device_type<none>],
                   operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    memref.store %x, %m[] : !buffer
    "acc.yield"() : () -> ()
  }) : () -> ()
  "acc.wait"(%queue) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (i32) -> ()
  "acc.wait"() <{async, operandSegmentSizes = array<i32: 0, 0, 0, 0>}> : () -> ()
  "acc.wait"(%c) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>}> : (i1) -> ()
  return
}

// CHECK-LABEL: func @wait_for_another_kind
func.func @wait_for_another_kind(%x: f32) {
  %m = memref.alloc() : !buffer
  omp.task {
    memref.store %x, %m[] : !buffer
    omp.terminator
  }
  "acc.wait"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>}> : () -> ()
  return
}

// CHECK-LABEL: func @taskwait_misses_a_grandchild
func.func @taskwait_misses_a_grandchild(%x: f32, %n: i32) {
  %m = memref.alloc() : !buffer
  omp.taskloop nogroup {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.task {
        memref.store %x, %m[] : !buffer
        omp.terminator
      }
      omp.yield
    }
  }
  omp.taskwait
  return
}
