// A public function frees a result that it has copied just if the result is new.
// DEFINE: %{pass} = '--buffer-results-to-out-params=modify-public-functions hoist-dynamic-allocs'
// RUN: tenure-opt %s %{pass} --verify-diagnostics | FileCheck %s
// RUN: tenure-opt %s %{pass} | tenure check --strict -
// RUN: %run-checked %s %{pass}
// RUN: %run-checked %s %{pass} --buffer-deallocation-pipeline
// AT-MOST: leaks=0

!m = memref<i64>

// CHECK-LABEL: @choose(%keep: i1, %given: !m, %out: !m) {
// CHECK:      scf.if %is_new {
// CHECK-NEXT: memref.dealloc %r
func.func @choose(%keep: i1, %given: !m) -> !m {
  %r = scf.if %keep -> !m {
    scf.yield %given : !m
  } else {
    %five = arith.constant 5 : i64
    %new = memref.alloc() : !m
    memref.store %five, %new[] : !m
    scf.yield %new : !m
  }
  return %r : !m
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
  %a = call @choose(%true, %given) : (i1, !m) -> !m
  %x = memref.load %a[] : !m
  %b = call @choose(%false, %given) : (i1, !m) -> !m
  %y = memref.load %b[] : !m
  %r = arith.subi %y, %x : i64
  return %r : i64
}
