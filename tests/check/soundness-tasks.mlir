// RUN: %expect-verdicts %s
// Which waits end which runs of a task.

// The free waits for the last trip's task, but not for those of earlier trips.
// verdict: unproved free-during-task
!m = memref<4xf32>
func.func @f(%n: index) {
  %g = async.create_group %n : !async.group
  %a = memref.alloc() : !m
  cf.br ^loop
^loop:
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  %i = async.add_to_group %t, %g : !async.token
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^loop, ^done
^done:
  %u = async.execute [%t] {
    memref.dealloc %a : !m
    async.yield
  }
  async.await_all %g
  async.await %u : !async.token
  return
}

// -----

// Each trip has its own buffer, so the latest run is the only one to use it.
// verdict: proved
!m = memref<4xf32>
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.alloc() : !m
    %t = async.execute {
      memref.copy %a, %a : !m to !m
      async.yield
    }
    %u = async.execute [%t] {
      memref.dealloc %a : !m
      async.yield
    }
    %k = async.add_to_group %u, %g : !async.token
  }
  async.await_all %g
  return
}

// -----

// A task in a group is also awaited by itself.
// verdict: proved
!m = memref<4xf32>
func.func @f(%n: index, %c: i1) {
  %g = async.create_group %n : !async.group
  %a = memref.alloc() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  %k = async.add_to_group %t, %g : !async.token
  scf.if %c {
    async.await %t : !async.token
    memref.dealloc %a : !m
  }
  async.await_all %g
  scf.if %c {
  } else {
    memref.dealloc %a : !m
  }
  return
}

// -----

// The wait is on only one path.
// verdict: error free-during-task
!m = memref<4xf32>
func.func @f(%c: i1) {
  %a = memref.alloc() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  scf.if %c {
    async.await %t : !async.token
  }
  memref.dealloc %a : !m
  return
}

// -----

// Another task does the waiting.
// verdict: proved
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  %u = async.execute {
    async.await %t : !async.token
    async.yield
  }
  async.await %u : !async.token
  memref.dealloc %a : !m
  async.await %t : !async.token
  return
}

// -----

// A slot's scope ends before the task that uses it.
// verdict: unproved free-during-task
!m = memref<4xf32>
func.func @f(%n: index) {
  %g = async.create_group %n : !async.group
  memref.alloca_scope {
    %a = memref.alloca() : !m
    %t = async.execute {
      memref.copy %a, %a : !m to !m
      async.yield
    }
    %k = async.add_to_group %t, %g : !async.token
  }
  async.await_all %g
  return
}

// -----

// A task outlasts an asynchronous function, and so its stack.
// verdict: unproved outlasting-task
!m = memref<4xf32>
async.func @f() -> !async.token {
  %a = memref.alloca() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  return
}

// -----

// A caller elsewhere may free the argument while the task runs.
// verdict: unproved outlasting-task
!m = memref<4xf32>
func.func @f(%a: !m) {
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  return
}

// -----

// The same, where a callee starts the task.
// verdict: unproved outlasting-task
!m = memref<4xf32>
func.func private @start(%a: !m, %x: f32) {
  %t0 = gpu.wait async
  %t1 = gpu.memset async [%t0] %a, %x : !m, f32
  return
}
func.func @f(%a: !m, %x: f32) {
  call @start(%a, %x) : (!m, f32) -> ()
  return
}

// -----

// A global outlasts any task.
// verdict: proved
!m = memref<4xf32>
memref.global @g : !m
func.func private @start(%a: !m, %x: f32) {
  %t0 = gpu.wait async
  %t1 = gpu.memset async [%t0] %a, %x : !m, f32
  return
}
func.func @f(%x: f32) {
  %g = memref.get_global @g : !m
  call @start(%g, %x) : (!m, f32) -> ()
  return
}
