// In a batch, a callee has its arena argument before its callers have taken the earlier passes.
// Those still know what the call does.
// RUN: tenure-opt %s --cse --loop-invariant-code-motion --plan-memory=report=false > %t
// RUN: tenure-opt %s --cse --loop-invariant-code-motion | tenure-opt --plan-memory=report=false \
// RUN:   | diff - %t
// RUN: FileCheck %s < %t
// RUN: %run-checked %s --cse --loop-invariant-code-motion --plan-memory
// AT-MOST: leaks=0

func.func private @leaf(%x: i64, %i: index) -> i64 {
  %a = memref.alloc() : memref<4096xi64>
  %b = memref.alloc() : memref<4096xi64>
  linalg.fill ins(%x : i64) outs(%a : memref<4096xi64>)
  linalg.add ins(%a, %a : memref<4096xi64>, memref<4096xi64>) outs(%b : memref<4096xi64>)
  %y = memref.load %b[%i] : memref<4096xi64>
  memref.dealloc %a : memref<4096xi64>
  memref.dealloc %b : memref<4096xi64>
  return %y : i64
}

// CHECK-LABEL: func.func private @caller_inner
// CHECK: %[[R:.*]] = call @leaf_inner(%x, %i, %
// CHECK-NOT: call @
// CHECK-NOT: memref.load
// CHECK: return %[[R]], %[[R]], %x
func.func @caller(%out: memref<4xi64>, %i: index, %x: i64) -> (i64, i64, i64) {
  memref.store %x, %out[%i] : memref<4xi64>
  %r = call @leaf(%x, %i) : (i64, index) -> i64
  %s = call @leaf(%x, %i) : (i64, index) -> i64
  %y = memref.load %out[%i] : memref<4xi64>
  return %r, %s, %y : i64, i64, i64
}

func.func @main() -> i64 {
  %i = arith.constant 3 : index
  %x = arith.constant 7 : i64
  %out = memref.alloca() : memref<4xi64>
  %r:3 = call @caller(%out, %i, %x) : (memref<4xi64>, index, i64) -> (i64, i64, i64)
  %product = arith.muli %r#0, %r#1 : i64
  %sum = arith.addi %product, %r#2 : i64
  return %sum : i64
}
