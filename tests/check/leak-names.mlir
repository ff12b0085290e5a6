// RUN: not %tenure check %s | FileCheck %s

// Of the values that die at one op, a leak names the one that held the buffer.
// CHECK: error: %a is leaked
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %b) -> memref<4xf32> {
    memref.copy %a, %x : memref<4xf32> to memref<4xf32>
    scf.yield %x : memref<4xf32>
  }
  memref.dealloc %r : memref<4xf32>
  return
}
