// RUN: tenure-opt %s --sroa --mem2reg | FileCheck %s --check-prefix=SPLIT
// RUN: tenure-opt %s --sroa=max-growth=8 --mem2reg | FileCheck %s --check-prefix=WHOLE
// RUN: tenure-opt %s --tenure-pipeline | FileCheck %s --check-prefix=WHOLE

// SPLIT-NOT: memref.alloca
// SPLIT-COUNT-64: memref.store
// WHOLE: memref.alloca() : memref<64xf32>
// WHOLE-COUNT-2: memref.copy
func.func @through(%in: memref<64xf32>, %out: memref<64xf32>, %x: f32) {
  %c1 = arith.constant 1 : index
  %slot = memref.alloca() : memref<64xf32>
  memref.copy %in, %slot : memref<64xf32> to memref<64xf32>
  memref.store %x, %slot[%c1] : memref<64xf32>
  memref.copy %slot, %out : memref<64xf32> to memref<64xf32>
  return
}

// RUN: not tenure-opt %s --sroa=growth=8 2>&1 | FileCheck %s --check-prefix=SLIP
// SLIP: has no option 'growth'; it takes 'max-growth'
