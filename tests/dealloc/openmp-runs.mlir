// Programs that use OpenMP give the same result after each pass, and free all their buffers.
// RUN: %run-checked %s --buffer-deallocation-pipeline
// RUN: %run-checked %s --mem2reg --canonicalize --cse --loop-invariant-code-motion --tenure-pipeline

omp.declare_reduction @sum : i64 init {
^bb0(%old: i64):
  %zero = llvm.mlir.constant(0 : i64) : i64
  omp.yield(%zero : i64)
} combiner {
^bb0(%a: i64, %b: i64):
  %c = llvm.add %a, %b : i64
  omp.yield(%c : i64)
}

// Each iteration has a buffer of its own, and all read one that is shared.
func.func private @reduce() -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c64 = arith.constant 64 : i64
  %threads = arith.constant 3 : i32
  %total = llvm.alloca %c1 x i64 : (i64) -> !llvm.ptr
  llvm.store %c0, %total : i64, !llvm.ptr
  %shared = memref.alloc() : memref<i64>
  memref.store %c64, %shared[] : memref<i64>
  omp.parallel num_threads(%threads : i32) {
    omp.wsloop reduction(@sum %total -> %part : !llvm.ptr) {
      omp.loop_nest (%i) : i64 = (%c0) to (%c64) step (%c1) {
        %own = memref.alloc() : memref<i64>
        %three = arith.constant 3 : i64
        %base = memref.load %shared[] : memref<i64>
        %scaled = arith.muli %base, %three : i64
        memref.store %i, %own[] : memref<i64>
        func.call @add_slowly(%own, %scaled) : (memref<i64>, i64) -> ()
        %term = memref.load %own[] : memref<i64>
        %old = llvm.load %part : !llvm.ptr -> i64
        %new = arith.addi %old, %term : i64
        llvm.store %new, %part : i64, !llvm.ptr
        omp.yield
      }
    }
    // Nothing here has an effect, but the wrapper must keep its loop.
    omp.wsloop nowait {
      omp.loop_nest (%i) : i64 = (%c0) to (%c64) step (%c1) {
        omp.yield
      }
    }
    omp.terminator
  }
  %result = llvm.load %total : !llvm.ptr -> i64
  return %result : i64
}

func.func private @add_slowly(%m: memref<i64>, %n: i64) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  scf.for %i = %c0 to %n step %c1 : i64 {
    %old = memref.load %m[] : memref<i64>
    %new = arith.addi %old, %c1 : i64
    memref.store %new, %m[] : memref<i64>
  }
  return
}

// What one thread writes before a barrier, the others read after it.
func.func private @exchange() -> i64 {
  %c0 = arith.constant 0 : i64
  %many = arith.constant 1000000 : i64
  %threads = arith.constant 3 : i32
  %out = memref.alloc() : memref<i64>
  %box = memref.alloca() : memref<i64>
  memref.store %c0, %out[] : memref<i64>
  memref.store %c0, %box[] : memref<i64>
  omp.parallel num_threads(%threads : i32) {
    %before = memref.load %box[] : memref<i64>
    omp.barrier
    omp.single {
      %job = memref.alloc() : memref<i64>
      memref.store %c0, %job[] : memref<i64>
      omp.taskgroup {
        omp.task {
          omp.task {
            func.call @add_slowly(%job, %many) : (memref<i64>, i64) -> ()
            omp.terminator
          }
          omp.terminator
        }
        omp.terminator
      }
      omp.task {
        func.call @add_slowly(%job, %many) : (memref<i64>, i64) -> ()
        memref.copy %job, %box : memref<i64> to memref<i64>
        omp.terminator
      }
      omp.taskwait
      omp.terminator
    }
    %after = memref.load %box[] : memref<i64>
    %gain = arith.subi %after, %before : i64
    omp.critical {
      memref.store %gain, %out[] : memref<i64>
      omp.terminator
    }
    omp.terminator
  }
  %result = memref.load %out[] : memref<i64>
  return %result : i64
}

func.func @main() -> i64 {
  %a = call @reduce() : () -> i64
  %b = call @exchange() : () -> i64
  %both = arith.addi %a, %b : i64
  return %both : i64
}
