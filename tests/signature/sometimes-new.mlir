// A public function frees what it allocated for a result that it has copied, and nothing else.
// DEFINE: %{pass} = '--buffer-results-to-out-params=modify-public-functions hoist-dynamic-allocs'
// RUN: tenure-opt %s %{pass} --verify-diagnostics | FileCheck %s
// RUN: tenure-opt %s %{pass} | tenure check --strict -
// RUN: %run-checked %s %{pass}
// RUN: %run-checked %s %{pass} --buffer-deallocation-pipeline
// AT-MOST: leaks=0

!m = memref<i64>

// CHECK-LABEL: @select(%keep: i1, %given: !m, %out: !m) {
// CHECK:      memref.copy %r, %out
// CHECK-NEXT: memref.dealloc %new
func.func @select(%keep: i1, %given: !m) -> !m {
  %new = memref.alloc() : !m
  %five = arith.constant 5 : i64
  memref.store %five, %new[] : !m
  %r = arith.select %keep, %given, %new : !m
  return %r : !m
}

// CHECK-LABEL: @part(
// CHECK:      %[[BASE:[a-z_0-9]*]]{{.*}} = memref.extract_strided_metadata %half
// CHECK-NEXT: memref.dealloc %[[BASE]]
func.func @part() -> memref<2xi64> {
  %all = memref.alloc() : memref<4xi64>
  %half = memref.reinterpret_cast %all to offset: [0], sizes: [2], strides: [1]
      : memref<4xi64> to memref<2xi64>
  return %half : memref<2xi64>
}

func.func private @checked(%n: index) -> memref<?xi64> {
  %c0 = arith.constant 0 : index
  %ok = arith.cmpi sge, %n, %c0 : index
  cf.assert %ok, "negative size"
  %m = memref.alloc(%n) : memref<?xi64>
  return %m : memref<?xi64>
}

// CHECK-LABEL: @unchecked(
// CHECK:      %size = arith.maxsi %n, %
// CHECK-NEXT: memref.alloc(%size)
func.func @unchecked(%n: index) {
  %m = call @checked(%n) : (index) -> memref<?xi64>
  memref.dealloc %m : memref<?xi64>
  return
}

func.func @main() -> i64 {
  %true = arith.constant true
  %false = arith.constant false
  %three = arith.constant 3 : i64
  %given = memref.alloca() : !m
  memref.store %three, %given[] : !m
  %a = call @select(%true, %given) : (i1, !m) -> !m
  %x = memref.load %a[] : !m
  %b = call @select(%false, %given) : (i1, !m) -> !m
  %y = memref.load %b[] : !m
  %r = arith.subi %y, %x : i64
  return %r : i64
}
