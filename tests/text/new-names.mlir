// RUN: tenure-opt %s --buffer-deallocation-pipeline | mlir-opt-22 | FileCheck %s

// MLIR lets no name in a nested module repeat one from around it, so a new name avoids those too.
// CHECK: arith.constant true
func.func @outer(%c: i1, %i: index) -> f32 {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %m = arith.select %c, %a, %b : memref<4xf32>
  builtin.module {
    func.func @inner(%true: i1, %owned: i1) {
      return
    }
  }
  %x = memref.load %m[%i] : memref<4xf32>
  return %x : f32
}
