// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=32 peak=16

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  %direct = async.execute {
    func.call @use(%a) : (!m) -> ()
    async.yield
  }
  async.await %direct : !async.token
  // CHECK: async.await %direct
  // CHECK-NEXT: memref.dealloc %a

  %b = memref.alloc() : !m
  %first = async.execute {
    func.call @use(%b) : (!m) -> ()
    async.yield
  }
  %second = async.execute [%first] {
    async.yield
  }
  async.await %second : !async.token
  // CHECK: async.await %second
  // CHECK-NEXT: memref.dealloc %b

  %one = arith.constant 1 : index
  %group = async.create_group %one : !async.group
  %d = memref.alloc() : !m
  %member = async.execute {
    func.call @use(%d) : (!m) -> ()
    async.yield
  }
  %rank = async.add_to_group %member, %group : !async.token
  async.await_all %group
  // CHECK: async.await_all
  // CHECK-NEXT: memref.dealloc %d

  %token, %future = async.execute -> !async.value<!m> {
    %made = memref.alloc() : !m
    async.yield %made : !m
  }
  %r = async.await %future : !async.value<!m>
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK: memref.dealloc
  return
}
