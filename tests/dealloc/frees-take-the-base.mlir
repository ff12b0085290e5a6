// MLIR forbids a free of a view, so a root that may hold one is freed through its base buffer.
// RUN: tenure-opt %s --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %s

!half = memref<2xi64, strided<[1], offset: ?>>
func.func private @second_half(%m: memref<4xi64>) -> !half attributes {llvm.linkage = #llvm.linkage<internal>} {
  %c2 = arith.constant 2 : index
  %view = memref.subview %m[%c2] [2] [1] : memref<4xi64> to !half
  return %view : !half
}

// CHECK-LABEL: @main
// CHECK:       %[[FIRST:.*]], %{{.*}}, %{{.*}}, %{{.*}} = memref.extract_strided_metadata %half
// CHECK-NEXT:  memref.dealloc %[[FIRST]] : memref<i64>
// CHECK:       %[[SECOND:.*]], %{{.*}}, %{{.*}}, %{{.*}} = memref.extract_strided_metadata %merged
// CHECK-NEXT:  memref.dealloc %[[SECOND]] : memref<i64>
// CHECK:       memref.dealloc %cast
func.func @main() -> i64 {
  %k = arith.constant 21 : i64
  %c1 = arith.constant 1 : index
  %whole = memref.alloc() : memref<4xi64>
  linalg.fill ins(%k : i64) outs(%whole : memref<4xi64>)
  %half = call @second_half(%whole) : (memref<4xi64>) -> !half
  %x = memref.load %half[%c1] : !half
  %merged = scf.execute_region -> !half {
    %a = memref.alloc() : memref<4xi64>
    linalg.fill ins(%x : i64) outs(%a : memref<4xi64>)
    %view = memref.subview %a[%c1] [2] [1] : memref<4xi64> to !half
    scf.yield %view : !half
  }
  %y = memref.load %merged[%c1] : !half
  %cast = scf.execute_region -> memref<?xi64> {
    %a = memref.alloc() : memref<4xi64>
    linalg.fill ins(%y : i64) outs(%a : memref<4xi64>)
    %any = memref.cast %a : memref<4xi64> to memref<?xi64>
    scf.yield %any : memref<?xi64>
  }
  %z = memref.load %cast[%c1] : memref<?xi64>
  return %z : i64
}
