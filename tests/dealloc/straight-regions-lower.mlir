// Where MLIR's lowering can take no control flow, neither a free nor a resize brings any.
// RUN: %run-checked %s
// RUN: tenure-opt %s --buffer-deallocation-pipeline \
// RUN:   | mlir-opt-22 --convert-scf-to-openmp --convert-scf-to-cf -o /dev/null

func.func private @new_or_argument(%c: i1, %m: memref<i64>) -> memref<i64> {
  cf.cond_br %c, ^new, ^old
^new:
  %a = memref.alloc() : memref<i64>
  memref.copy %m, %a : memref<i64> to memref<i64>
  return %a : memref<i64>
^old:
  return %m : memref<i64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k = arith.constant 7 : i64
  %out = memref.alloc() : memref<2xi64>
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %odd = arith.index_cast %i : index to i1
    %a = memref.alloc() : memref<i64>
    %b = memref.alloc() : memref<i64>
    %m = arith.select %odd, %a, %b : memref<i64>
    memref.store %k, %m[] : memref<i64>
    %r = func.call @new_or_argument(%odd, %m) : (i1, memref<i64>) -> memref<i64>
    %x = memref.load %r[] : memref<i64>
    memref.store %x, %out[%i] : memref<2xi64>
  }
  %y = memref.load %out[%c1] : memref<2xi64>
  return %y : i64
}
