// The signatures and their attributes are those that MLIR's passes give.
// DEFINE: %{all} = '--buffer-results-to-out-params=add-result-attr modify-public-functions'
// RUN: tenure-opt %s --buffer-results-to-out-params | mlir-opt-22 | grep func.func > %t.ours
// RUN: mlir-opt-22 %s --buffer-results-to-out-params | grep func.func | diff - %t.ours
// RUN: tenure-opt %s %{all} | mlir-opt-22 | grep func.func > %t.ours
// RUN: mlir-opt-22 %s %{all} | grep func.func | diff - %t.ours
// RUN: tenure-opt %s --drop-equivalent-buffer-results | mlir-opt-22 | grep func.func > %t.ours
// RUN: mlir-opt-22 %s --drop-equivalent-buffer-results | grep func.func | diff - %t.ours
// RUN: tenure-opt %s %{all} | FileCheck %s

!any = memref<4xf32, strided<[?], offset: ?>>

func.func private @declared() -> memref<4xf32>

// Its callers elsewhere no longer free the buffer.
// CHECK-LABEL: func.func @public(
// CHECK: memref.copy %m, %out
// CHECK-NEXT: memref.dealloc %m
func.func @public() -> memref<4xf32, 1> {
  %m = memref.alloc() : memref<4xf32, 1>
  return %m : memref<4xf32, 1>
}

func.func nested @uncalled(%m: memref<?xf32>, %k: i32, %u: memref<*xf32>) -> (memref<?xf32>, i32, memref<*xf32>) {
  return %m, %k, %u : memref<?xf32>, i32, memref<*xf32>
}

func.func private @attributes(%k: i32 {my.input}) -> (!any {my.buffer}, i32 {my.number}) {
  %m = memref.alloc() : memref<4xf32>
  %any = memref.cast %m : memref<4xf32> to !any
  %twice = arith.addi %k, %k : i32
  return %any, %twice : !any, i32
}

// CHECK-LABEL: func.func @caller(
// CHECK: memref.alloc() : memref<4xf32, 1>
// CHECK: call @attributes({{.*}}) {arg_attrs = [{my.input}, {}], my.call, res_attrs = [{my.number}]}
func.func @caller(%k: i32) {
  %0 = call @declared() : () -> memref<4xf32>
  %1 = call @public() : () -> memref<4xf32, 1>
  %2:2 = call @attributes(%k) {my.call, arg_attrs = [{my.input}], res_attrs = [{my.buffer}, {my.number}]} : (i32) -> (!any, i32)
  return
}
