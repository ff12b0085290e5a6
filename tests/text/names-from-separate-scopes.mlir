// RUN: tenure-opt %s --promote-buffers-to-stack --canonicalize | mlir-opt-22 -o /dev/null
// RUN: tenure-opt %s --tenure-pipeline | mlir-opt-22 -o /dev/null
// RUN: tenure-opt %s --promote-buffers-to-stack | FileCheck %s

// Both buffers leave their loops, so one gives up its name. The names that stay apart are kept.
// CHECK: %scratch = memref.alloca
// CHECK: %scratch_0 = memref.alloca
// CHECK: scf.for %i =
// CHECK: scf.for %i =
func.func private @use(memref<4xf32> {llvm.nocapture})

func.func @two_loops(%from: index, %to: index, %step: index) {
  scf.for %i = %from to %to step %step {
    %scratch = memref.alloc() : memref<4xf32>
    func.call @use(%scratch) : (memref<4xf32>) -> ()
  }
  scf.for %i = %from to %to step %step {
    %scratch = memref.alloc() : memref<4xf32>
    func.call @use(%scratch) : (memref<4xf32>) -> ()
  }
  return
}
