// A copy of one element that cannot be removed becomes a load and a store.
// RUN: %run-checked %s --eliminate-copies --buffer-deallocation-pipeline
// RUN: %run-checked %s --tenure-pipeline
// AT-MOST: memref.copy=0
memref.global "private" constant @first : memref<1x1xi64> = dense<3>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %limit = arith.constant 100 : i64
  %first = memref.get_global @first : memref<1x1xi64>
  %start = memref.alloc() : memref<1x1xi64>
  memref.copy %first, %start : memref<1x1xi64> to memref<1x1xi64>
  %end = scf.while (%old = %start) : (memref<1x1xi64>) -> memref<1x1xi64> {
    %count = memref.load %old[%c0, %c0] : memref<1x1xi64>
    %more = arith.cmpi slt, %count, %limit : i64
    %view = memref.cast %old : memref<1x1xi64> to memref<1x1xi64, strided<[?, ?], offset: ?>>
    %new = memref.alloc() : memref<1x1xi64>
    memref.copy %view, %new : memref<1x1xi64, strided<[?, ?], offset: ?>> to memref<1x1xi64>
    scf.condition(%more) %new : memref<1x1xi64>
  } do {
  ^bb0(%new: memref<1x1xi64>):
    %count = memref.load %new[%c0, %c0] : memref<1x1xi64>
    %twice = arith.addi %count, %count : i64
    memref.store %twice, %new[%c0, %c0] : memref<1x1xi64>
    scf.yield %new : memref<1x1xi64>
  }
  %result = memref.load %end[%c0, %c0] : memref<1x1xi64>
  return %result : i64
}
