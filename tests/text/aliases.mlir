// RUN: %roundtrip %s --allow-unregistered-dialect
// RUN: tenure-opt %s --allow-unregistered-dialect | FileCheck %s

// CHECK-DAG: #transposed = affine_map<(d0, d1) -> (d1, d0)>
// CHECK-DAG: !matrix = memref<4x4xf32, #transposed>
#transposed = affine_map<(d0, d1) -> (d1, d0)>
!matrix = memref<4x4xf32, #transposed>
#pair = [#transposed, !matrix]
!number = i32

// CHECK: func.func @f(%m: !matrix) -> !matrix
func.func @f(%m: !matrix) -> memref<4x4xf32, affine_map<(i, j) -> (j, i)>> {
  "my.op"() {pair = #pair, inside = #my.holder<#transposed, !number>} : () -> !my.box<!number>
  return %m : !matrix
}
