// An assertion may be what keeps a bad size from its allocation. The program must still abort
// there, and not fail before that for want of memory.
// RUN: tenure-opt %s --plan-memory --buffer-deallocation-pipeline > %t
// RUN: FileCheck %s < %t
// RUN: %compile-library %t.so < %t
// RUN: not --crash checked-heap %t.so guard

memref.global @size : memref<index> = dense<1099511627776>

// CHECK-LABEL: @main
// CHECK:       cf.assert
// CHECK:       memref.alloc({{.*}} : memref<?xi8>
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %most = arith.constant 4096 : index
  %one = arith.constant 1 : i64
  %size = memref.get_global @size : memref<index>
  %n = memref.load %size[] : memref<index>
  %early = memref.alloc() : memref<4xi64>
  linalg.fill ins(%one : i64) outs(%early : memref<4xi64>)
  %fits = arith.cmpi ult, %n, %most : index
  cf.assert %fits, "too large"
  %a = memref.alloc(%n) : memref<?xi64>
  %b = memref.alloc(%n) : memref<?xi64>
  %x = memref.load %early[%c0] : memref<4xi64>
  linalg.fill ins(%x : i64) outs(%a : memref<?xi64>)
  memref.copy %a, %b : memref<?xi64> to memref<?xi64>
  %y = memref.load %b[%c0] : memref<?xi64>
  return %y : i64
}
