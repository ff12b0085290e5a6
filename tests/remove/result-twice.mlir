// RUN: %run-checked %s --reuse-buffers
// Two results of a call are one buffer.
func.func private @sum(%m: memref<?xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %base = arith.constant 31 : i64
  %n = memref.dim %m, %c0 : memref<?xi64>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%old = %zero) -> i64 {
    %x = memref.load %m[%i] : memref<?xi64>
    %scaled = arith.muli %old, %base : i64
    %new = arith.addi %scaled, %x : i64
    scf.yield %new : i64
  }
  return %sum : i64
}
func.func private @make(%n: index) -> memref<?xi64> {
  %m = memref.alloc(%n) : memref<?xi64>
  linalg.map outs(%m : memref<?xi64>) (%out: i64) {
    %i = linalg.index 0 : index
    %x = arith.index_cast %i : index to i64
    linalg.yield %x : i64
  }
  return %m : memref<?xi64>
}
func.func private @two(%n: index) -> (memref<?xi64>, memref<?xi64>) {
  %m = call @make(%n) : (index) -> memref<?xi64>
  return %m, %m : memref<?xi64>, memref<?xi64>
}
func.func @test(%n: index) -> i64 {
  %a, %b = call @two(%n) : (index) -> (memref<?xi64>, memref<?xi64>)
  %t = memref.alloc(%n) : memref<?xi64>
  linalg.mul ins(%a, %a : memref<?xi64>, memref<?xi64>) outs(%t : memref<?xi64>)
  %x = call @sum(%t) : (memref<?xi64>) -> i64
  %y = call @sum(%b) : (memref<?xi64>) -> i64
  %r = arith.addi %x, %y : i64
  memref.dealloc %t : memref<?xi64>
  memref.dealloc %a : memref<?xi64>
  return %r : i64
}
func.func @main() -> i64 {
  %n = arith.constant 8 : index
  %r = call @test(%n) : (index) -> i64
  return %r : i64
}
