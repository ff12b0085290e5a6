// A select on poison is defined, but a branch is not, so a condition that a free needs is frozen.
// RUN: tenure-opt %s --buffer-deallocation-pipeline | FileCheck %s
// RUN: tenure-opt %s --buffer-deallocation-pipeline --buffer-deallocation-pipeline | FileCheck %s

!m = memref<i64>

// CHECK-LABEL: @maybe_read
// CHECK:       %frozen = llvm.freeze %c
// CHECK-NOT:   {{%c\b|llvm.freeze}}
// CHECK:       arith.select %frozen, %a, %b
// CHECK-NOT:   {{%c\b|llvm.freeze}}
// CHECK:       return
func.func @maybe_read(%c: i1, %wanted: i1, %x: i64) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %m = arith.select %c, %a, %b : !m
  scf.if %wanted {
    memref.store %x, %m[] : !m
  }
  return
}

// CHECK-LABEL: @surely_read
// CHECK-NOT:   llvm.freeze
func.func @surely_read(%c: i1) -> i64 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %m = arith.select %c, %a, %b : !m
  %x = memref.load %m[] : !m
  return %x : i64
}

// CHECK-LABEL: @no_free_depends_on_it
// CHECK-NOT:   llvm.freeze
func.func @no_free_depends_on_it(%c: i1, %wanted: i1, %x: i64) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %m = arith.select %c, %a, %b : !m
  scf.if %wanted {
    memref.store %x, %m[] : !m
  }
  memref.copy %a, %b : !m to !m
  return
}
