// RUN: %roundtrip %s
// RUN: tenure-opt %s | FileCheck %s --implicit-check-not='"omp.'
// CHECK: omp.declare_reduction @sum

omp.declare_reduction @sum : f32 init {
^bb0(%old: f32):
  %zero = arith.constant 0.0 : f32
  omp.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %c = arith.addf %a, %b : f32
  omp.yield(%c : f32)
} atomic {
^bb0(%to: !llvm.ptr, %from: !llvm.ptr):
  %v = llvm.load %from : !llvm.ptr -> f32
  %w = llvm.atomicrmw fadd %to, %v monotonic : !llvm.ptr, f32
  omp.yield
}

omp.private {type = private} @own : i32
omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  omp.yield(%to : !llvm.ptr)
}

omp.critical.declare @plain
omp.critical.declare @hinted hint(uncontended, speculative)

func.func private @assign(!llvm.ptr, !llvm.ptr)

func.func @teams_and_threads(%p: !llvm.ptr, %q: !llvm.ptr, %n: i32, %c: i1, %h: i64) {
  omp.parallel {
    omp.barrier
    omp.flush
    omp.flush(%p, %q : !llvm.ptr, !llvm.ptr)
    omp.cancel cancellation_construct_type(parallel) if(%c)
    omp.cancellation_point cancellation_construct_type(parallel)
    omp.terminator
  } {my.note}
  omp.parallel proc_bind(close) num_threads(%n : i32) if(%c)
      allocate(%h : i64 -> %p : !llvm.ptr, %h : i64 -> %q : !llvm.ptr)
      private(@own %p -> %a, @copied %q -> %b : !llvm.ptr, !llvm.ptr) private_barrier
      reduction(@sum %q -> %r : !llvm.ptr) {
    omp.master {
      omp.terminator
    }
    omp.masked filter(%n : i32) {
      omp.terminator
    }
    omp.critical(@hinted) {
      omp.terminator
    }
    omp.critical {
      omp.terminator
    }
    omp.single nowait {
      omp.terminator
    }
    omp.single copyprivate(%a -> @assign : !llvm.ptr, %b -> @assign : !llvm.ptr) {
      omp.terminator
    }
    omp.sections nowait reduction(@sum %p -> %s : !llvm.ptr) {
      omp.section {
      ^bb0(%t: !llvm.ptr):
        omp.terminator
      }
      omp.terminator
    }
    omp.workshare nowait {
      omp.terminator
    }
    omp.terminator
  }
  omp.teams num_teams(%n : i32 to %n : i32) thread_limit(%n : i32) {
    omp.distribute dist_schedule_static dist_schedule_chunk_size(%n : i32) order(concurrent) {
      omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  omp.teams num_teams(to %n : i32) {
    omp.terminator
  }
  %local = omp.threadprivate %p : !llvm.ptr -> !llvm.ptr
  return
}

func.func @loops(%p: !llvm.ptr, %n: i32, %i: index, %c: i1) {
  omp.wsloop nowait schedule(dynamic = %n : i32, monotonic, simd) reduction(mod: task, @sum %p -> %r : !llvm.ptr) {
    omp.loop_nest (%x, %y) : index = (%i, %i) to (%i, %i) inclusive step (%i, %i) collapse(2) tiles(4, 8) {
      omp.yield
    }
  }
  omp.wsloop schedule(static, simd) order(reproducible:concurrent) {
    omp.simd aligned(%p : !llvm.ptr -> 32 : i64) if(%c) nontemporal(%p : !llvm.ptr) safelen(8) simdlen(4) {
      omp.loop_nest (%x) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    } {omp.composite}
  } {omp.composite}
  omp.wsloop linear(%p = %n : !llvm.ptr) ordered(0) schedule(auto) {
    omp.loop_nest (%x) : i32 = (%n) to (%n) step (%n) {
      omp.ordered.region {
        omp.terminator
      }
      omp.yield
    }
  } {linear_var_types = [i32]}
  omp.wsloop ordered(1) {
    omp.loop_nest (%x) : i32 = (%n) to (%n) step (%n) {
      omp.ordered depend_type(dependsink) depend_vec(%n : i32) {doacross_num_loops = 1 : i64}
      omp.yield
    }
  }
  omp.loop bind(thread) {
    omp.loop_nest (%x) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

func.func @tasks(%p: !llvm.ptr, %q: !llvm.ptr, %n: i32, %c: i1) {
  omp.taskgroup task_reduction(byref @sum %p -> %r : !llvm.ptr) {
    omp.task depend(taskdependin -> %p : !llvm.ptr, taskdependinout -> %q : !llvm.ptr) final(%c) if(%c)
        mergeable priority(%n : i32) untied detach(%q : !llvm.ptr)
        in_reduction(@sum %r -> %s : !llvm.ptr) private(@own %q -> %o : !llvm.ptr) {
      omp.taskyield
      omp.terminator
    }
    omp.terminator
  }
  omp.taskloop grainsize(strict, %n : i32) nogroup {
    omp.loop_nest (%x) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.taskloop num_tasks(%n : i32) {
    omp.loop_nest (%x) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.taskwait
  omp.taskwait depend(taskdependout -> %p : !llvm.ptr) nowait
  omp.target device(%n : i32) if(%c) nowait private(@own %q -> %o : !llvm.ptr) {
    omp.terminator
  }
  return
}

func.func @atomics(%x: memref<i32>, %v: memref<i32>, %n: i32) {
  omp.atomic.read %v = %x memory_order(acquire) : memref<i32>, memref<i32>, i32
  omp.atomic.write %x = %n hint(contended) : memref<i32>, i32
  omp.atomic.capture memory_order(seq_cst) {
    omp.atomic.update %x : memref<i32> {
    ^bb0(%old: i32):
      %new = arith.addi %old, %n : i32
      omp.yield(%new : i32)
    }
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}
