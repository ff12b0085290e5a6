// MLIR reads its printing of the result, though promotion passes %pair#1 to a switch's default.
// RUN: %plugin %s -p 'builtin.module(tenure{passes=mem2reg})' | mlir-opt | FileCheck %s

// CHECK: default: ^[[EDGE:bb[0-9]+]],
// CHECK: ^[[EDGE]]:
// CHECK-NEXT: cf.br ^{{.*}}(%{{.*}}#1 : i32)
func.func @f(%x: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  %pair:2 = call @two() : () -> (i32, i32)
  memref.store %pair#1, %slot[] : memref<i32>
  cf.switch %x : i32, [default: ^end, 1: ^other]
^other:
  memref.store %x, %slot[] : memref<i32>
  cf.br ^end
^end:
  %y = memref.load %slot[] : memref<i32>
  return %y : i32
}

func.func private @two() -> (i32, i32)
