// RUN: %run-checked %s --affine-scalrep
// AT-MOST: memref.alloc=0 affine.load=0 affine.store=0

func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %row = memref.alloc() : memref<9xi64>
  %r = affine.for %i = 0 to 8 iter_args(%sum = %one) -> i64 {
    %x = arith.index_cast %i : index to i64
    %next = affine.apply affine_map<(d) -> (d + 1)>(%i)
    affine.store %sum, %row[%i + 1] : memref<9xi64>
    affine.store %x, %row[%i] : memref<9xi64>
    %a = affine.load %row[%next] : memref<9xi64>
    %b = affine.load %row[%i] : memref<9xi64>
    %p = arith.muli %a, %b : i64
    %q = arith.addi %p, %a : i64
    affine.yield %q : i64
  }
  memref.dealloc %row : memref<9xi64>
  return %r : i64
}
