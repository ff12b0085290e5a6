// RUN: tenure-opt --load-dialect=%root/examples/mlir-test.ops %s | mlir-opt-22 > %t
// RUN: mlir-opt-22 %s | diff - %t
// RUN: tenure-opt --load-dialect=%root/examples/mlir-test.ops %s --buffer-deallocation-pipeline \
// RUN:   | mlir-opt-22 | FileCheck %s --implicit-check-not=memref.dealloc

// CHECK-LABEL: @straight
// CHECK:      %[[A:.*]] = memref.alloc
// CHECK:      %[[B:.*]] = memref.alloc
// CHECK:      test.region_yield
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %[[A]]
// CHECK:      test.read_buffer
// CHECK-NEXT: memref.dealloc %[[B]]
func.func @straight(%in: memref<2xf32>, %out: memref<2xf32>) {
  %a = memref.alloc() : memref<2xf32>
  %b = memref.alloc() : memref<2xf32>
  test.buffer_based in(%in : memref<2xf32>) out(%a : memref<2xf32>)
  test.region_buffer_based in(%a : memref<2xf32>) out(%b : memref<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    test.region_yield %x : f32
  }
  test.copy(%b, %out) : (memref<2xf32>, memref<2xf32>)
  %same = "test.forward_buffer"(%b) : (memref<2xf32>) -> memref<2xf32>
  "test.read_buffer"(%same) : (memref<2xf32>) -> ()
  "test.memref_user"(%in) : (memref<2xf32>) -> ()
  return
}

// CHECK-LABEL: @branching
// CHECK:      %[[R:.*]]:2 = test.region_if
// CHECK:      test.read_buffer
// CHECK-NEXT: scf.if %[[R]]#1
// CHECK-NEXT: memref.dealloc %[[R]]#0
func.func @branching(%in: memref<2xf32>) {
  %r = test.region_if %in : memref<2xf32> -> (memref<2xf32>) then {
  ^bb0(%a: memref<2xf32>):
    test.region_if_yield %a : memref<2xf32>
  } else {
  ^bb0(%b: memref<2xf32>):
    %new = memref.alloc() : memref<2xf32>
    test.region_if_yield %new : memref<2xf32>
  } join {
  ^bb0(%c: memref<2xf32>):
    test.region_if_yield %c : memref<2xf32>
  }
  "test.read_buffer"(%r) : (memref<2xf32>) -> ()
  return
}
