// A result that is one argument at every return is dropped, and callers use their operand.
// RUN: tenure-opt %s --drop-equivalent-buffer-results | FileCheck %s
// RUN: %run-checked %s --drop-equivalent-buffer-results
// RUN: %run-checked %s --buffer-deallocation-pipeline=drop-private-originals --drop-equivalent-buffer-results
// AT-MOST: leaks=0 allocs=2 memref.copy=0

// CHECK-LABEL: func.func private @two_returns({{.*}}) -> memref<2xi64> {
func.func private @two_returns(%c: i1, %p: memref<2xi64>, %q: memref<2xi64>) -> (memref<?xi64>, memref<2xi64>) {
  %any = memref.cast %p : memref<2xi64> to memref<?xi64>
  cf.cond_br %c, ^same, ^other
^same:
  return %any, %p : memref<?xi64>, memref<2xi64>
^other:
  return %any, %q : memref<?xi64>, memref<2xi64>
}

// CHECK-LABEL: func.func private @passed_on(%c: i1, %p: memref<2xi64>, %q: memref<2xi64>) {
func.func private @passed_on(%c: i1, %p: memref<2xi64>, %q: memref<2xi64>) -> memref<?xi64> {
  %r:2 = call @two_returns(%c, %q, %p) : (i1, memref<2xi64>, memref<2xi64>) -> (memref<?xi64>, memref<2xi64>)
  return %r#0 : memref<?xi64>
}

// CHECK-LABEL: func.func @main
// CHECK: %[[CAST:.*]] = memref.cast %b
// CHECK: memref.store %k, %[[CAST]]
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %k = arith.constant 7 : i64
  %true = arith.constant true
  %a = memref.alloc() : memref<2xi64>
  %b = memref.alloc() : memref<2xi64>
  %r = call @passed_on(%true, %a, %b) : (i1, memref<2xi64>, memref<2xi64>) -> memref<?xi64>
  memref.store %k, %r[%c1] : memref<?xi64>
  %x = memref.load %b[%c1] : memref<2xi64>
  memref.dealloc %a : memref<2xi64>
  memref.dealloc %r : memref<?xi64>
  return %x : i64
}
