// A kernel with one iteration becomes loads and stores, also if a loop carries its buffer.
// RUN: %run-checked %s --fold-buffers --buffer-deallocation-pipeline
// RUN: %run-checked %s --tenure-pipeline
// AT-MOST: linalg.map=0
func.func @main() -> i64 {
  %one = arith.constant 1 : i64
  %limit = arith.constant 100 : i64
  %start = memref.alloc() : memref<i64>
  memref.store %one, %start[] : memref<i64>
  %end = scf.while (%old = %start) : (memref<i64>) -> memref<i64> {
    %count = memref.load %old[] : memref<i64>
    %more = arith.cmpi slt, %count, %limit : i64
    scf.condition(%more) %old : memref<i64>
  } do {
  ^bb0(%old: memref<i64>):
    %new = memref.alloc() : memref<i64>
    linalg.map { arith.addi } ins(%old, %old : memref<i64>, memref<i64>) outs(%new : memref<i64>)
    scf.yield %new : memref<i64>
  }
  %result = memref.load %end[] : memref<i64>
  return %result : i64
}
