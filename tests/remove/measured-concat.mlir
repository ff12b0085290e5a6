// RUN: %run-checked %s --eliminate-copies
// Both parts of a concatenation of run-time sizes are computed in place.
// AT-MOST: allocs=2 leaks=0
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
func.func @test(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %s = call @make(%n) : (index) -> memref<?xi64>
  %a = memref.alloc(%n) : memref<?xi64>
  linalg.mul ins(%s, %s : memref<?xi64>, memref<?xi64>) outs(%a : memref<?xi64>)
  %b = memref.alloc(%n) : memref<?xi64>
  linalg.add ins(%s, %s : memref<?xi64>, memref<?xi64>) outs(%b : memref<?xi64>)
  %na = memref.dim %a, %c0 : memref<?xi64>
  %nb = memref.dim %b, %c0 : memref<?xi64>
  %size = arith.addi %na, %nb : index
  %d = memref.alloc(%size) : memref<?xi64>
  %left = memref.subview %d[0] [%na] [1] : memref<?xi64> to memref<?xi64, strided<[1]>>
  memref.copy %a, %left : memref<?xi64> to memref<?xi64, strided<[1]>>
  %right = memref.subview %d[%na] [%nb] [1] : memref<?xi64> to memref<?xi64, strided<[1], offset: ?>>
  memref.copy %b, %right : memref<?xi64> to memref<?xi64, strided<[1], offset: ?>>
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %b : memref<?xi64>
  memref.dealloc %s : memref<?xi64>
  %r = call @sum(%d) : (memref<?xi64>) -> i64
  memref.dealloc %d : memref<?xi64>
  return %r : i64
}
func.func @main() -> i64 {
  %n = arith.constant 8 : index
  %r = call @test(%n) : (index) -> i64
  return %r : i64
}
