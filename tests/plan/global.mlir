// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --plan-memory='arena=global report=false' --verify-diagnostics | FileCheck %s
// RUN: %run-checked %t --plan-memory=arena=global
// AT-MOST: memref.alloc=5 leaks=0

memref.global "private" @leaf_arena : memref<i8>

// A recursive caller runs it once at a time.
// CHECK:      memref.global "private" @leaf_arena1 : memref<16xi8> = uninitialized {alignment = 16
// CHECK-NEXT: @leaf()
// CHECK-NEXT: memref.get_global @leaf_arena1
// CHECK-NOT:  memref.dealloc
// CHECK:      return
func.func private @leaf() {
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  call @read(%a) : (!m) -> ()
  memref.dealloc %a : !m
  return
}

// expected-warning @+1 {{allocates its arena, which cannot be a global because it is recursive}}
func.func private @recursive(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  call @leaf() : () -> ()
  %more = arith.cmpi ne, %n, %zero : index
  scf.if %more {
    %fewer = arith.subi %n, %one : index
    func.call @recursive(%fewer) : (index) -> ()
  }
  call @read(%a) : (!m) -> ()
  return
}

// expected-warning @+1 {{because one of its callers may run twice at once}}
func.func private @below_parallel() {
  %a = memref.alloc() : !m
  return
}

// expected-warning @+1 {{because it may be called in parallel}}
func.func private @in_parallel() {
  %a = memref.alloc() : !m
  call @below_parallel() : () -> ()
  return
}

// expected-warning @+1 {{because its address is taken}}
func.func private @by_address() {
  %a = memref.alloc() : !m
  return
}

// expected-warning @+1 {{because it may be called in parallel}}
func.func private @in_a_task() {
  %a = memref.alloc() : !m
  return
}

func.func private @test(%c: i1, %n: index) {
  call @recursive(%n) : (index) -> ()
  scf.forall (%i) in (2) {
    func.call @in_parallel() : () -> ()
  }
  %f = func.constant @by_address : () -> ()
  func.call_indirect %f() : () -> ()
  %token = async.execute {
    func.call @in_a_task() : () -> ()
    async.yield
  }
  async.await %token : !async.token
  return
}
