// Lines that were alike may need different forms once a pass has changed their operands.
// RUN: tenure-opt %s --canonicalize -o %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt %t -o /dev/null
// RUN: %same-with-threads %s --canonicalize

func.func private @pair() -> (index, index)

// CHECK-LABEL: @first_is_unusual
// CHECK-COUNT-4: "affine.store"(%v, %m, %r#0, %r#1)
// CHECK-NEXT: affine.store %v, %m[symbol(%a), symbol(%b)]
func.func @first_is_unusual(%m: memref<4x4xf32>, %a: index, %b: index, %v: f32) {
  %r:2 = call @pair() : () -> (index, index)
  %c0 = arith.constant 0 : index
  %p = arith.addi %r#0, %c0 : index
  %q = arith.addi %r#1, %c0 : index
  affine.store %v, %m[symbol(%p), symbol(%q)] : memref<4x4xf32>
  affine.store %v, %m[symbol(%p), symbol(%q)] : memref<4x4xf32>
  affine.store %v, %m[symbol(%p), symbol(%q)] : memref<4x4xf32>
  affine.store %v, %m[symbol(%p), symbol(%q)] : memref<4x4xf32>
  affine.store %v, %m[symbol(%a), symbol(%b)] : memref<4x4xf32>
  affine.store %v, %m[symbol(%b), symbol(%a)] : memref<4x4xf32>
  return
}

// CHECK-LABEL: @later_ones_are_unusual
// CHECK: affine.store %v, %m[symbol(%a), symbol(%b)]
// CHECK-NEXT: "affine.store"(%v, %m, %r#0, %r#1)
// CHECK-NEXT: "affine.store"(%v, %m, %a, %a)
func.func @later_ones_are_unusual(%m: memref<4x4xf32>, %a: index, %b: index, %v: f32) {
  %r:2 = call @pair() : () -> (index, index)
  %c0 = arith.constant 0 : index
  %p = arith.addi %r#0, %c0 : index
  %q = arith.addi %r#1, %c0 : index
  %same = arith.addi %a, %c0 : index
  affine.store %v, %m[symbol(%a), symbol(%b)] : memref<4x4xf32>
  affine.store %v, %m[symbol(%p), symbol(%q)] : memref<4x4xf32>
  affine.store %v, %m[symbol(%a), symbol(%same)] : memref<4x4xf32>
  affine.store %v, %m[symbol(%b), symbol(%a)] : memref<4x4xf32>
  return
}

// CHECK-LABEL: @waits
// CHECK-COUNT-3: affine.dma_wait %tags[symbol(%a), symbol(%b)]
// CHECK-NEXT: "affine.dma_wait"(%tags, %r#0, %r#1, %a)
func.func @waits(%tags: memref<4x4xi32>, %a: index, %b: index, %n: index) {
  %r:2 = call @pair() : () -> (index, index)
  %c0 = arith.constant 0 : index
  %p = arith.addi %r#0, %c0 : index
  %q = arith.addi %r#1, %c0 : index
  affine.dma_wait %tags[symbol(%a), symbol(%b)], %n : memref<4x4xi32>
  affine.dma_wait %tags[symbol(%a), symbol(%b)], %n : memref<4x4xi32>
  affine.dma_wait %tags[symbol(%a), symbol(%b)], %n : memref<4x4xi32>
  affine.dma_wait %tags[symbol(%p), symbol(%q)], %a : memref<4x4xi32>
  affine.dma_wait %tags[symbol(%b), symbol(%a)], %n : memref<4x4xi32>
  return
}
