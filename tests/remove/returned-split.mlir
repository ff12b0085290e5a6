// RUN: %run-checked %s --fold-buffers
// A returned buffer has no free that its earlier values could inherit.
// AT-MOST: leaks=0
func.func private @sum(%m: memref<8xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %base = arith.constant 31 : i64
  %n = memref.dim %m, %c0 : memref<8xi64>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%old = %zero) -> i64 {
    %x = memref.load %m[%i] : memref<8xi64>
    %scaled = arith.muli %old, %base : i64
    %new = arith.addi %scaled, %x : i64
    scf.yield %new : i64
  }
  return %sum : i64
}
func.func private @make(%n: index) -> memref<8xi64> {
  %m = memref.alloc() : memref<8xi64>
  linalg.map outs(%m : memref<8xi64>) (%out: i64) {
    %i = linalg.index 0 : index
    %x = arith.index_cast %i : index to i64
    linalg.yield %x : i64
  }
  return %m : memref<8xi64>
}
func.func @twice(%s: memref<8xi64>) -> memref<8xi64> {
  %t = memref.alloc() : memref<8xi64>
  linalg.mul ins(%s, %s : memref<8xi64>, memref<8xi64>) outs(%t : memref<8xi64>)
  %x = call @sum(%t) : (memref<8xi64>) -> i64
  linalg.fill ins(%x : i64) outs(%t : memref<8xi64>)
  return %t : memref<8xi64>
}
func.func @test(%n: index) -> i64 {
  %s = call @make(%n) : (index) -> memref<8xi64>
  %t = call @twice(%s) : (memref<8xi64>) -> memref<8xi64>
  %r = call @sum(%t) : (memref<8xi64>) -> i64
  memref.dealloc %s : memref<8xi64>
  memref.dealloc %t : memref<8xi64>
  return %r : i64
}
func.func @main() -> i64 {
  %n = arith.constant 8 : index
  %r = call @test(%n) : (index) -> i64
  return %r : i64
}
