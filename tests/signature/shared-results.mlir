// A result that shares its buffer is copied only where no caller can tell.
// RUN: tenure-opt --split-input-file %s --buffer-results-to-out-params | FileCheck %s
// RUN: %run-checked %s --buffer-results-to-out-params
// RUN: %run-checked %s --buffer-results-to-out-params --buffer-deallocation-pipeline
// RUN: %run-checked %s --buffer-deallocation-pipeline --buffer-results-to-out-params

// The copy has the alignment that the caller relies on, and is freed after its last read.
// CHECK-LABEL: func.func private @only_read(%m: memref<i64>, %out: memref<i64>) {
// CHECK-NEXT: memref.copy %m, %out
// CHECK-NEXT: return
// CHECK: func.func private @written_through(%m: memref<i64>) -> memref<i64>
// CHECK: func.func private @source_written(%m: memref<i64>) -> memref<i64>
// CHECK: func.func private @freed_through(%m: memref<i64>) -> memref<i64>
// CHECK: %p = memref.alloc() {alignment = 128 : i64}
// CHECK: memref.load %p
// CHECK-NEXT: memref.dealloc %p
// AT-MOST: leaks=0
func.func private @only_read(%m: memref<i64>) -> memref<i64> {
  return %m : memref<i64>
}
func.func private @written_through(%m: memref<i64>) -> memref<i64> {
  return %m : memref<i64>
}
func.func private @source_written(%m: memref<i64>) -> memref<i64> {
  return %m : memref<i64>
}
func.func private @freed_through(%m: memref<i64>) -> memref<i64> {
  return %m : memref<i64>
}
func.func @main() -> i64 {
  %k3 = arith.constant 3 : i64
  %a = memref.alloc() {alignment = 128} : memref<i64>
  memref.store %k3, %a[] : memref<i64>
  %p = call @only_read(%a) : (memref<i64>) -> memref<i64>
  %x = memref.load %p[] : memref<i64>
  %x2 = arith.muli %x, %x : i64
  %q = call @written_through(%a) : (memref<i64>) -> memref<i64>
  memref.store %x2, %q[] : memref<i64>
  %y = memref.load %a[] : memref<i64>
  %y2 = arith.muli %y, %y : i64
  %r = call @source_written(%a) : (memref<i64>) -> memref<i64>
  memref.store %y2, %a[] : memref<i64>
  %z = memref.load %r[] : memref<i64>
  %s = call @freed_through(%a) : (memref<i64>) -> memref<i64>
  memref.dealloc %s : memref<i64>
  return %z : i64
}

// -----

// CHECK-LABEL: func.func private @twice_read(%k: i64, %out: memref<i64>, %out_0: memref<i64>) {
// CHECK-COUNT-2: memref.copy %m
// CHECK-NEXT: memref.dealloc %m
// CHECK-NEXT: return
// CHECK: func.func private @twice_written(%k: i64) -> (memref<i64>, memref<i64>)
func.func private @twice_read(%k: i64) -> (memref<i64>, memref<i64>) {
  %m = memref.alloc() : memref<i64>
  memref.store %k, %m[] : memref<i64>
  return %m, %m : memref<i64>, memref<i64>
}
func.func private @twice_written(%k: i64) -> (memref<i64>, memref<i64>) {
  %m = memref.alloc() : memref<i64>
  memref.store %k, %m[] : memref<i64>
  return %m, %m : memref<i64>, memref<i64>
}
func.func @main() -> i64 {
  %k = arith.constant 3 : i64
  %a, %b = call @twice_read(%k) : (i64) -> (memref<i64>, memref<i64>)
  %x = memref.load %a[] : memref<i64>
  %y = memref.load %b[] : memref<i64>
  %sum = arith.addi %x, %y : i64
  %c, %d = call @twice_written(%k) : (i64) -> (memref<i64>, memref<i64>)
  memref.store %sum, %c[] : memref<i64>
  %z = memref.load %d[] : memref<i64>
  return %z : i64
}

// -----

// A call through a value may return a global, which a callee then writes.
// CHECK-LABEL: func.func private @through_value() -> memref<i64>
memref.global "private" @counter : memref<i64> = dense<1>
func.func private @get() -> memref<i64> {
  %m = memref.get_global @counter : memref<i64>
  return %m : memref<i64>
}
func.func private @through_value() -> memref<i64> {
  %f = constant @get : () -> memref<i64>
  %m = call_indirect %f() : () -> memref<i64>
  return %m : memref<i64>
}
func.func private @clear(%m: memref<i64>) {
  %k0 = arith.constant 0 : i64
  memref.store %k0, %m[] : memref<i64>
  return
}
func.func @main() -> i64 {
  %m = call @through_value() : () -> memref<i64>
  call @clear(%m) : (memref<i64>) -> ()
  %x = memref.load %m[] : memref<i64>
  return %x : i64
}

// -----

// The caller reaches past the view that it is given.
// CHECK-LABEL: func.func private @prefix() -> memref<2xi64>
func.func private @prefix() -> memref<2xi64> {
  %k = arith.constant 7 : i64
  %m = memref.alloc() : memref<4xi64>
  linalg.fill ins(%k : i64) outs(%m : memref<4xi64>)
  %part = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<4xi64> to memref<2xi64>
  return %part : memref<2xi64>
}
func.func @main() -> i64 {
  %c3 = arith.constant 3 : index
  %part = call @prefix() : () -> memref<2xi64>
  %all = memref.reinterpret_cast %part to offset: [0], sizes: [4], strides: [1] : memref<2xi64> to memref<4xi64>
  %x = memref.load %all[%c3] : memref<4xi64>
  return %x : i64
}
