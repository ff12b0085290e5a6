// With arena=global, the private functions that one entry point reaches share its block.
// RUN: tenure-opt %s --plan-memory=arena=global > %t
// RUN: grep memref.global %t | sort | FileCheck %s --implicit-check-not=memref.global
// RUN: %run-checked %s --plan-memory=arena=global --buffer-deallocation-pipeline
// AT-MOST: allocs=0

// CHECK: memref.global "private" @common_arena : memref<8192xi8>
// CHECK: memref.global "private" @first_arena : memref<12288xi8>
// CHECK: memref.global "private" @second_arena : memref<4096xi8>

!m = memref<512xi64>

// Gives one more than %from holds, unless the two overlap.
func.func private @shift(%from: !m, %to: !m) -> i64 {
  %one = arith.constant 1 : i64
  linalg.fill ins(%one : i64) outs(%to : !m)
  %x = affine.load %from[511] : !m
  %y = affine.load %to[0] : !m
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}

func.func private @early(%x: i64) -> i64 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  %y = call @shift(%a, %b) : (!m, !m) -> i64
  return %y : i64
}

func.func private @late(%x: i64) -> i64 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  %y = call @shift(%a, %b) : (!m, !m) -> i64
  return %y : i64
}

// Two entry points reach it, and they may run at once.
func.func private @common(%x: i64) -> i64 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  %y = call @shift(%a, %b) : (!m, !m) -> i64
  return %y : i64
}

// Its own buffer lies beside the bytes that @early and @late take in turn.
func.func @first(%x: i64) -> i64 {
  %kept = memref.alloc() : !m
  linalg.fill ins(%x : i64) outs(%kept : !m)
  %a = call @early(%x) : (i64) -> i64
  %b = call @late(%a) : (i64) -> i64
  %c = call @common(%b) : (i64) -> i64
  %old = affine.load %kept[0] : !m
  %product = arith.muli %c, %old : i64
  return %product : i64
}

func.func @second(%x: i64) -> i64 {
  %kept = memref.alloc() : !m
  linalg.fill ins(%x : i64) outs(%kept : !m)
  %a = call @common(%x) : (i64) -> i64
  %old = affine.load %kept[0] : !m
  %product = arith.muli %a, %old : i64
  return %product : i64
}

func.func @main() -> i64 {
  %x = arith.constant 5 : i64
  %a = call @first(%x) : (i64) -> i64
  %b = call @second(%a) : (i64) -> i64
  return %b : i64
}
