// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline > %t.out
// RUN: FileCheck %s < %t.out
// RUN: FileCheck %s --check-prefix=WRAPPER < %t.out
// RUN: %run-checked %t
// AT-MOST: allocs=16

// WRAPPER: func.func @identity(
// WRAPPER-NEXT: call @identity
// WRAPPER: memref.copy
// WRAPPER-NEXT: return
// CHECK: func.func private @[[INNER:identity[^(]+]](
func.func @identity(%m: !m) -> !m {
  return %m : !m
}

func.func @meets_the_abi() -> !m {
  %a = memref.alloc() : !m
  return %a : !m
}

func.func private @test(%c: i1, %n: index) {
  %a = call @meets_the_abi() : () -> !m
  // CHECK: %a = {{.*}}call @meets_the_abi()
  %same = call @identity(%a) : (!m) -> !m
  // CHECK-NEXT: call @[[INNER]](%a)
  func.call @use(%a) : (!m) -> ()
  func.call @use(%same) : (!m) -> ()
  return
}
