// A result that is always a new buffer becomes the caller's allocation, with or without frees.
// DEFINE: %{hoist} = '--buffer-results-to-out-params=hoist-static-allocs hoist-dynamic-allocs'
// RUN: tenure-opt --split-input-file %s %{hoist} | FileCheck %s
// RUN: %run-checked %s %{hoist}
// RUN: %run-checked %s --buffer-results-to-out-params
// RUN: %run-checked %s --buffer-deallocation-pipeline %{hoist}

// A result that is only passed on is allocated once, by the outermost caller.
// CHECK-LABEL: func.func private @make(%k: i64, %out: memref<4xi64>) {
// CHECK-NEXT: linalg.fill ins(%k : i64) outs(%out
// CHECK-NEXT: return
// CHECK: func.func private @forward(%k: i64, %out: memref<4xi64>) {
// CHECK-NEXT: call @make(%k, %out)
// CHECK-NEXT: return
// CHECK: %m = memref.alloc() {alignment = 256 : i64}
// CHECK-NEXT: call @forward(%k, %m)
// AT-MOST: leaks=0
func.func private @make(%k: i64) -> memref<4xi64> {
  %m = memref.alloc() {alignment = 256} : memref<4xi64>
  linalg.fill ins(%k : i64) outs(%m : memref<4xi64>)
  return %m : memref<4xi64>
}
func.func private @forward(%k: i64) -> memref<4xi64> {
  %m = call @make(%k) : (i64) -> memref<4xi64>
  return %m : memref<4xi64>
}
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %k = arith.constant 7 : i64
  %m = call @forward(%k) : (i64) -> memref<4xi64>
  %x = memref.load %m[%c1] : memref<4xi64>
  memref.dealloc %m : memref<4xi64>
  return %x : i64
}

// -----

// Both are live at once, so only one can be the out-parameter. Its free on the other path goes.
// CHECK-LABEL: func.func private @either(%c: i1, %out: memref<i64>) {
// CHECK-COUNT-1: memref.alloc
// CHECK-NOT: memref.alloc
// CHECK-NOT: memref.dealloc %out
// CHECK: func.func @main
// AT-MOST: leaks=0
func.func private @either(%c: i1) -> memref<i64> {
  %k2 = arith.constant 2 : i64
  %k3 = arith.constant 3 : i64
  %a = memref.alloc() : memref<i64>
  %b = memref.alloc() : memref<i64>
  memref.store %k2, %a[] : memref<i64>
  memref.store %k3, %b[] : memref<i64>
  cf.cond_br %c, ^first, ^second
^first:
  memref.dealloc %b : memref<i64>
  return %a : memref<i64>
^second:
  memref.dealloc %a : memref<i64>
  return %b : memref<i64>
}
func.func @main() -> i64 {
  %true = arith.constant true
  %false = arith.constant false
  %a = call @either(%true) : (i1) -> memref<i64>
  %b = call @either(%false) : (i1) -> memref<i64>
  %x = memref.load %a[] : memref<i64>
  %y = memref.load %b[] : memref<i64>
  memref.dealloc %a : memref<i64>
  memref.dealloc %b : memref<i64>
  %r = arith.shli %x, %y : i64
  return %r : i64
}

// -----

// The buffer of the trip before is still read, so the allocation stays in its loop.
// CHECK-LABEL: func.func private @last(%first: memref<i64>, %out: memref<i64>) {
// CHECK: %new = memref.alloc()
// CHECK: memref.copy %new, %out
// CHECK-NEXT: memref.dealloc %new
func.func private @last(%first: memref<i64>) -> memref<i64> {
  %k5 = arith.constant 5 : i64
  %k99 = arith.constant 99 : i64
  cf.br ^loop(%first : memref<i64>)
^loop(%old: memref<i64>):
  %new = memref.alloc() : memref<i64>
  memref.store %k99, %new[] : memref<i64>
  %x = memref.load %old[] : memref<i64>
  %y = arith.muli %x, %k5 : i64
  memref.store %y, %new[] : memref<i64>
  %more = arith.cmpi slt, %y, %k99 : i64
  cf.cond_br %more, ^loop(%new : memref<i64>), ^done
^done:
  return %new : memref<i64>
}
func.func @main() -> i64 {
  %k1 = arith.constant 1 : i64
  %first = memref.alloca() : memref<i64>
  memref.store %k1, %first[] : memref<i64>
  %m = call @last(%first) : (memref<i64>) -> memref<i64>
  %x = memref.load %m[] : memref<i64>
  return %x : i64
}

// -----

// The caller computes each size: from an argument, an argument's own size, and a constant.
// CHECK-LABEL: func.func private @like(%model: memref<?xi64>, %n: index, %out: memref<?x?x?xi64>) {
// CHECK-NOT: memref.copy
// CHECK: func.func @main
// CHECK: %[[SIZE:.*]] = memref.dim %model
// CHECK: %[[TWO:.*]] = arith.constant 2 : index
// CHECK: %m = memref.alloc(%c3, %[[SIZE]], %[[TWO]])
// AT-MOST: leaks=0
func.func private @like(%model: memref<?xi64>, %n: index) -> memref<?x?x?xi64> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k = arith.constant 7 : i64
  %size = memref.dim %model, %c0 : memref<?xi64>
  %m = memref.alloc(%n, %size, %c2) : memref<?x?x?xi64>
  linalg.fill ins(%k : i64) outs(%m : memref<?x?x?xi64>)
  return %m : memref<?x?x?xi64>
}
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %model = memref.alloca(%c5) : memref<?xi64>
  %m = call @like(%model, %c3) : (memref<?xi64>, index) -> memref<?x?x?xi64>
  %size = memref.dim %m, %c1 : memref<?x?x?xi64>
  %x = arith.index_cast %size : index to i64
  %y = memref.load %m[%c1, %c3, %c1] : memref<?x?x?xi64>
  memref.dealloc %m : memref<?x?x?xi64>
  %r = arith.muli %x, %y : i64
  return %r : i64
}

// -----

// CHECK-LABEL: func.func private @power(%n: i64, %out: memref<i64>) {
// CHECK-NOT: memref.copy
// CHECK: func.func @main
// AT-MOST: leaks=0
func.func private @power(%n: i64) -> memref<i64> {
  %k1 = arith.constant 1 : i64
  %done = arith.cmpi eq, %n, %k1 : i64
  cf.cond_br %done, ^base, ^step
^base:
  %one = memref.alloc() : memref<i64>
  memref.store %k1, %one[] : memref<i64>
  return %one : memref<i64>
^step:
  %less = arith.subi %n, %k1 : i64
  %m = call @power(%less) : (i64) -> memref<i64>
  %x = memref.load %m[] : memref<i64>
  %y = arith.addi %x, %x : i64
  memref.store %y, %m[] : memref<i64>
  return %m : memref<i64>
}
func.func @main() -> i64 {
  %k = arith.constant 6 : i64
  %m = call @power(%k) : (i64) -> memref<i64>
  %x = memref.load %m[] : memref<i64>
  memref.dealloc %m : memref<i64>
  return %x : i64
}
