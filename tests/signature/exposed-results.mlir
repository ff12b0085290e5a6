// Unseen code would go on using a result that was copied and freed, so that result stays.
// RUN: tenure-opt %s --buffer-results-to-out-params | FileCheck %s

func.func private @submit(memref<4xi64>)
func.func private @look(memref<4xi64> {llvm.nocapture})

// CHECK: func.func private @submitted() -> memref<4xi64>
func.func private @submitted() -> memref<4xi64> {
  %m = memref.alloc() : memref<4xi64>
  call @submit(%m) : (memref<4xi64>) -> ()
  return %m : memref<4xi64>
}

// CHECK:      func.func private @reshaped(%out: memref<2x2xi64>) {
// CHECK:      memref.extract_strided_metadata %square
// CHECK-NEXT: memref.dealloc %base
func.func private @reshaped() -> memref<2x2xi64> {
  %m = memref.alloc() : memref<4xi64>
  call @look(%m) : (memref<4xi64>) -> ()
  %square = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xi64> into memref<2x2xi64>
  return %square : memref<2x2xi64>
}
