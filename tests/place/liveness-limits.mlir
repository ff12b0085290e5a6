// DEFINE: %{opt} = tenure-opt --allow-unregistered-dialect %s
// RUN: %{opt} --optimize-allocation-liveness > %t
// RUN: mlir-opt-22 --allow-unregistered-dialect %t
// RUN: FileCheck %s < %t

!m = memref<2xi64>
func.func private @use(!m {llvm.nocapture})
func.func private @work()

// CHECK-LABEL: @never_freed
// CHECK-NEXT: call @work
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: call @use
// CHECK-NEXT: return
func.func @never_freed() {
  %a = memref.alloc() : !m
  call @work() : () -> ()
  call @use(%a) : (!m) -> ()
  return
}

// CHECK-LABEL: @captured
// CHECK:      call @work
// CHECK-NEXT: memref.dealloc
func.func @captured() {
  %a = memref.alloc() : !m
  "other.op"(%a) : (!m) -> ()
  call @work() : () -> ()
  memref.dealloc %a : !m
  return
}

// CHECK-LABEL: @task
// CHECK:      async.await
// CHECK-NEXT: memref.dealloc
func.func @task() {
  %a = memref.alloc() : !m
  %task = async.execute {
    func.call @use(%a) : (!m) -> ()
    async.yield
  }
  call @work() : () -> ()
  async.await %task : !async.token
  call @work() : () -> ()
  memref.dealloc %a : !m
  return
}

// A path that leaves before the first use needs no free.
// CHECK-LABEL: @may_never_be_used
// CHECK-NOT:  memref.dealloc
// CHECK:      scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: memref.alloc
func.func @may_never_be_used(%c: i1) {
  %a = memref.alloc() : !m
  scf.execute_region {
    cf.cond_br %c, ^stuck, ^out
  ^stuck:
    cf.br ^stuck
  ^out:
    scf.yield
  }
  call @use(%a) : (!m) -> ()
  memref.dealloc %a : !m
  return
}

// CHECK-LABEL: @used_in_a_block_that_never_ends
// CHECK-NEXT: memref.alloc
func.func @used_in_a_block_that_never_ends(%c: i1) {
  %a = memref.alloc() : !m
  scf.execute_region {
    cf.cond_br %c, ^out, ^stuck
  ^stuck:
    func.call @use(%a) : (!m) -> ()
    cf.br ^stuck
  ^out:
    scf.yield
  }
  call @use(%a) : (!m) -> ()
  return
}

// CHECK-LABEL: @used_in_an_unreachable_block
// CHECK-NEXT: memref.alloc
func.func @used_in_an_unreachable_block() {
  %a = memref.alloc() : !m
  scf.execute_region {
    scf.yield
  ^unreachable:
    func.call @use(%a) : (!m) -> ()
    scf.yield
  }
  call @use(%a) : (!m) -> ()
  memref.dealloc %a : !m
  return
}
