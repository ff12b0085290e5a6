// RUN: %run-checked %s --fold-buffers --reuse-buffers --eliminate-copies
// A block that never runs makes a view of the temporary.
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i64
  %t = memref.alloc() : memref<4xi64>
  linalg.fill ins(%seven : i64) outs(%t : memref<4xi64>)
  %r = scf.execute_region -> i64 {
    %x = memref.load %t[%c0] : memref<4xi64>
    scf.yield %x : i64
  ^unreachable:
    %v = memref.cast %t : memref<4xi64> to memref<?xi64>
    %y = memref.load %v[%c0] : memref<?xi64>
    scf.yield %y : i64
  }
  memref.dealloc %t : memref<4xi64>
  return %r : i64
}
