// MLIR cannot lower an alloca_scope that holds control flow.
// RUN: %run-checked %s
// AT-MOST: scf.if=0

func.func private @pick(%c: i1, %x: i64, %y: i64) -> i64 {
  %r = memref.alloca_scope -> i64 {
    %a = memref.alloc() : memref<i64>
    %b = memref.alloc() : memref<i64>
    memref.store %x, %a[] : memref<i64>
    memref.store %y, %b[] : memref<i64>
    %m = arith.select %c, %a, %b : memref<i64>
    %v = memref.load %m[] : memref<i64>
    memref.alloca_scope.return %v : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %yes = arith.constant true
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %r = call @pick(%yes, %one, %two) : (i1, i64, i64) -> i64
  return %r : i64
}
