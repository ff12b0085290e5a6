// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=40 peak=48

// CHECK-LABEL: @scope()
func.func private @scope() {
  %a = memref.alloc() : !m
  memref.alloca_scope {
    %stack = memref.alloca() : !m
    func.call @fill(%stack) : (!m) -> ()
    func.call @use(%a) : (!m) -> ()
  }
  // CHECK: call @use(%a)
  // CHECK-NEXT: }
  // CHECK-NEXT: memref.dealloc %a
  return
}

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  call @scope() : () -> ()
  %out = memref.alloc() : !m
  %table = memref.alloc() : !m
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%out : !m) {
  ^body(%old: i64):
    %i = linalg.index 0 : index
    %scratch = memref.alloc() : !m
    memref.copy %table, %scratch : !m to !m
    %x = memref.load %scratch[%i] : !m
    linalg.yield %x : i64
  }
  // CHECK: memref.load %scratch
  // CHECK-NEXT: memref.dealloc %scratch
  // CHECK-NEXT: linalg.yield
  // CHECK-NEXT: }
  // CHECK-NEXT: memref.dealloc %table
  func.call @use(%out) : (!m) -> ()
  // CHECK: call @use(%out)
  // CHECK-NEXT: memref.dealloc %out
  return
}
