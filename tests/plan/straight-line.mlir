// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --pass-pipeline='builtin.module(func.func(plan-memory))' \
// RUN:   | FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=memref.dealloc
// RUN: %run-checked %t --plan-memory
// RUN: %run-checked %t --buffer-deallocation-pipeline --plan-memory --plan-memory

// Eight calls, each with 32 bytes and 16 for alignment.
// AT-MOST: allocs=8 peak=48 leaks=0

func.func private @same(%m: !m) -> !m {
  return %m : !m
}

// A lifetime starts at the first use, and lasts while a view or a call's result is used. The
// input's own frees go.
// CHECK-LABEL: @test(%
// CHECK:       %arena = memref.alloc() {alignment = 16 : i64} : memref<32xi8>
// CHECK-COUNT-4: memref.view %arena
// CHECK:       call @read(%d)
// CHECK-NEXT:  memref.dealloc %arena
// CHECK:       call @mix
func.func private @test(%flag: i1, %n: index) {
  %two = arith.constant 2 : index
  %a = memref.alloc() : !m
  %b = memref.alloc(%two) : memref<?xi64>
  %c = memref.alloc() : !m
  %d = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  %result = call @same(%a) : (!m) -> !m
  %view = memref.cast %b : memref<?xi64> to !m
  call @fill(%view) : (!m) -> ()
  call @read(%result) : (!m) -> ()
  call @fill(%c) : (!m) -> ()
  call @read(%view) : (!m) -> ()
  memref.dealloc %b : memref<?xi64>
  memref.copy %c, %d : !m to !m
  call @read(%d) : (!m) -> ()
  %word = arith.index_cast %n : index to i64
  call @mix(%word) : (i64) -> i64
  return
}
