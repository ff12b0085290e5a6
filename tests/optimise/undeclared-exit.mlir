// RUN: tenure-opt %s --allow-unregistered-dialect --cse | FileCheck %s

// An undeclared op that ends a function may return any buffer that it can reach.
func.func private @pick(%m: memref<i64>, %c: i1) -> memref<i64> {
  cf.cond_br %c, ^new, ^given
^new:
  %a = memref.alloc() : memref<i64>
  return %a : memref<i64>
^given:
  "other.return"(%m) : (memref<i64>) -> ()
}

// CHECK-LABEL: func @reload
// CHECK: %v = memref.load %m[]
// CHECK: return %v
func.func @reload(%c: i1, %x: i64, %y: i64) -> i64 {
  %m = memref.alloc() : memref<i64>
  %r = call @pick(%m, %c) : (memref<i64>, i1) -> memref<i64>
  memref.store %x, %m[] : memref<i64>
  memref.store %y, %r[] : memref<i64>
  %v = memref.load %m[] : memref<i64>
  return %v : i64
}
