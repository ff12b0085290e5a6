// RUN: tenure-opt %s --verify-memory --split-input-file --verify-diagnostics
// A buffer must outlast the tasks that use it. A part that expects nothing is proved.

// Freed after the wait.
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  async.await %t : !async.token
  memref.dealloc %a : !m
  return
}

// -----

// Freed before the wait.
!m = memref<4xf32>
func.func @f() {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{this task uses it}}
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  // expected-error @below {{%a is freed while a task may still use it [free-during-task]}}
  memref.dealloc %a : !m
  async.await %t : !async.token
  return
}

// -----

// A wait for a later task covers those that it follows.
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloc() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  %u = async.execute [%t] {
    async.yield
  }
  async.await %u : !async.token
  memref.dealloc %a : !m
  return
}

// -----

// A task still has a slot at the return.
!m = memref<4xf32>
func.func @f() {
  %a = memref.alloca() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  // expected-warning @below {{unproved: a buffer may still be in use by a task when the function returns [outlasting-task]}}
  return
}

// -----

// A copy on the device is awaited.
!m = memref<4xf32>
func.func @f(%out: !m) {
  %a = memref.alloc() : !m
  %t0 = gpu.wait async
  %t1 = gpu.memcpy async [%t0] %out, %a : !m, !m
  gpu.wait [%t1]
  memref.dealloc %a : !m
  return
}

// -----

// The copy may still be running.
!m = memref<4xf32>
func.func @f(%out: !m) {
  // expected-note @below {{the buffer is allocated here}}
  %a = memref.alloc() : !m
  %t0 = gpu.wait async
  // expected-note @below {{this task uses it}}
  %t1 = gpu.memcpy async [%t0] %out, %a : !m, !m
  // expected-error @below {{%a is freed while a task may still use it [free-during-task]}}
  memref.dealloc %a : !m
  gpu.wait [%t1]
  return
}

// -----

// A free on the device follows the last use.
!m = memref<4xf32>
func.func @f(%x: f32) {
  %t0 = gpu.wait async
  %a, %t1 = gpu.alloc async [%t0] () : !m
  %t2 = gpu.memset async [%t1] %a, %x : !m, f32
  %t3 = gpu.dealloc async [%t2] %a : !m
  gpu.wait [%t2, %t3]
  return
}

// -----

// It follows only the allocation.
!m = memref<4xf32>
func.func @f(%x: f32) {
  %t0 = gpu.wait async
  // expected-note @below {{the buffer is allocated here}}
  %a, %t1 = gpu.alloc async [%t0] () : !m
  // expected-note @below {{this task uses it}}
  %t2 = gpu.memset async [%t1] %a, %x : !m, f32
  // expected-error @below {{%a is freed while a task may still use it [free-during-task]}}
  %t3 = gpu.dealloc async [%t1] %a : !m
  gpu.wait [%t2, %t3]
  return
}
