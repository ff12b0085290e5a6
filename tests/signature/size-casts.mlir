// A cast that changes only sizes holds for a copy too, so it keeps no result.
// RUN: tenure-opt %s --buffer-results-to-out-params | FileCheck %s
// RUN: %run-checked %s --buffer-results-to-out-params

!fixed = memref<2xi64, strided<[?], offset: ?>>
!open = memref<?xi64, strided<[?], offset: ?>>

// CHECK: func.func private @same({{.*}}, %out: {{.*}}) {
func.func private @same(%m: !fixed) -> !fixed {
  return %m : !fixed
}

func.func @main() -> i64 {
  %one = arith.constant 1 : index
  %seven = arith.constant 7 : i64
  %m = memref.alloca() : memref<2xi64>
  memref.store %seven, %m[%one] : memref<2xi64>
  %given = memref.cast %m : memref<2xi64> to !fixed
  %r = call @same(%given) : (!fixed) -> !fixed
  %any = memref.cast %r : !fixed to !open
  %x = memref.load %any[%one] : !open
  return %x : i64
}
