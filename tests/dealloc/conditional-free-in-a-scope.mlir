// MLIR cannot lower an scf.if inside memref.alloca_scope, so a function holds the conditional.
// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s
// RUN: %run-checked %t
// RUN: %run-checked %t --buffer-deallocation-pipeline --buffer-deallocation-pipeline

func.func private @new_or_argument(%c: i1, %m: !m) -> !m {
  cf.cond_br %c, ^new, ^old
^new:
  %a = memref.alloc() : !m
  return %a : !m
^old:
  return %m : !m
}

// CHECK:         func.func private @test_free(%owned: i1, %buffer: !m)
// CHECK-NOT:     func.func
// CHECK:         func.func private @test(
// CHECK-COUNT-2: call @test_free(
func.func private @test(%c: i1, %n: index) {
  memref.alloca_scope {
    %slot = memref.alloca() : !m
    func.call @fill(%slot) : (!m) -> ()
    %first = func.call @new_or_argument(%c, %slot) : (i1, !m) -> !m
    func.call @use(%first) : (!m) -> ()
    memref.alloca_scope {
      %second = func.call @new_or_argument(%c, %slot) : (i1, !m) -> !m
      func.call @use(%second) : (!m) -> ()
    }
  }
  return
}
