// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// RUN: %run-checked %t --tenure-pipeline
// RUN: %run-checked %t --buffer-deallocation-pipeline --optimize-allocation-liveness --plan-memory
// RUN: tenure-opt %t --buffer-deallocation-pipeline | tenure check --strict
// RUN: tenure-opt %t --buffer-deallocation-pipeline | tenure report > /dev/null

// CHECK-LABEL: @test(%
// CHECK: call @read(%r)
// CHECK-NEXT: memref.dealloc %a
func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  %t, %filled = async.execute -> !async.value<!m> {
    func.call @fill(%a) : (!m) -> ()
    async.yield %a : !m
  }
  %u, %used = async.execute (%filled as %b: !async.value<!m>) -> !async.value<!m> {
    func.call @use(%b) : (!m) -> ()
    async.yield %a : !m
  }
  %r = async.await %used : !async.value<!m>
  call @read(%r) : (!m) -> ()
  return
}
