// An alloca_scope is lowered to llvm branches, so it can pass on only the types that LLVM has.
// RUN: tenure-opt %s --mem2reg | FileCheck %s
// RUN: %run-checked %s --mem2reg

// CHECK-LABEL: @main(
// CHECK-NEXT: %place = memref.alloca
// CHECK-NOT:  memref.alloca()
// CHECK:      memref.alloca_scope -> (i64) {
// CHECK-NOT:  memref.alloca()
func.func @main() -> i64 {
  %place = memref.alloca() : memref<index>
  %number = memref.alloca() : memref<i64>
  %three = arith.constant 3 : index
  memref.alloca_scope {
    %inner = memref.alloca() : memref<index>
    memref.store %three, %inner[] : memref<index>
    %held = memref.load %inner[] : memref<index>
    %six = arith.addi %held, %held : index
    %wide = arith.index_cast %six : index to i64
    memref.store %six, %place[] : memref<index>
    memref.store %wide, %number[] : memref<i64>
  }
  %at = memref.load %place[] : memref<index>
  %x = arith.index_cast %at : index to i64
  %y = memref.load %number[] : memref<i64>
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}
