// A buffer may move within a task or a parallel loop, and past a task that its iteration awaits.
// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-loop-hoisting --remarks --verify-diagnostics | FileCheck %s 
// RUN: %run-checked %t --buffer-loop-hoisting --optimize-allocation-liveness
// RUN: %run-checked %t --buffer-loop-hoisting --promote-buffers-to-stack
// AT-MOST: allocs=32 leaks=0

// CHECK-LABEL: private @test(
func.func private @test(%c: i1, %n: index) {
  // CHECK-NEXT: %a = memref.alloc
  // CHECK:      call @read(%a)
  // CHECK-NEXT: }
  // CHECK-NEXT: memref.dealloc %a
  affine.for %i = 0 to %n {
    %a = memref.alloc() : !m
    %task = async.execute {
      func.call @fill(%a) : (!m) -> ()
      async.yield
    }
    async.await %task : !async.token
    func.call @read(%a) : (!m) -> ()
    memref.dealloc %a : !m
  }

  // CHECK-NEXT: async.execute
  // CHECK-NEXT: %b = memref.alloc
  // CHECK-NEXT: affine.for
  %outer = async.execute {
    affine.for %i = 0 to 3 {
      %b = memref.alloc() : !m
      func.call @fill(%b) : (!m) -> ()
      memref.dealloc %b : !m
    }
    async.yield
  }
  async.await %outer : !async.token

  // CHECK:      scf.forall
  // CHECK-NEXT: %d = memref.alloc
  // CHECK-NEXT: affine.for
  scf.forall (%k) in (2) {
    affine.for %i = 0 to 3 {
      %d = memref.alloc() : !m
      func.call @fill(%d) : (!m) -> ()
      memref.dealloc %d : !m
    }
  }
  return
}
