// RUN: %expect-verdicts %s

// Each task depends on the last.
// verdict: proved
!m = memref<4xf32>
!t = !async.token
func.func @f(%first: !t, %n: index) {
  %a = memref.alloc() : !m
  %last = affine.for %i = 0 to %n iter_args(%before = %first) -> !t {
    %done = async.execute [%before] {
      memref.copy %a, %a : !m to !m
      async.yield
    }
    affine.yield %done : !t
  }
  async.await %last : !t
  memref.dealloc %a : !m
  return
}

// -----

// The free comes before the wait.
// verdict: error free-during-task
!m = memref<4xf32>
!t = !async.token
func.func @f(%first: !t, %n: index) {
  %a = memref.alloc() : !m
  %last = affine.for %i = 0 to %n iter_args(%before = %first) -> !t {
    %done = async.execute [%before] {
      memref.copy %a, %a : !m to !m
      async.yield
    }
    affine.yield %done : !t
  }
  memref.dealloc %a : !m
  async.await %last : !t
  return
}

// -----

// The last token stands for no earlier task.
// verdict: error free-during-task
!m = memref<4xf32>
!t = !async.token
func.func @f(%first: !t, %n: index) {
  %a = memref.alloc() : !m
  %last = affine.for %i = 0 to %n iter_args(%before = %first) -> !t {
    %done = async.execute {
      memref.copy %a, %a : !m to !m
      async.yield
    }
    affine.yield %done : !t
  }
  async.await %last : !t
  memref.dealloc %a : !m
  return
}

// -----

// A helper starts each task.
// verdict: proved
!m = memref<4xf32>
!t = !async.token
func.func private @launch(%before: !t, %m: !m) -> !t {
  %done = async.execute [%before] {
    memref.copy %m, %m : !m to !m
    async.yield
  }
  return %done : !t
}
func.func @f(%first: !t, %other: !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %next = call @launch(%first, %a) : (!t, !m) -> !t
  %last = call @launch(%next, %b) : (!t, !m) -> !t
  async.await %last : !t
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  return
}

// -----

// The free comes before the wait for a helper's task.
// verdict: error free-during-task
!m = memref<4xf32>
!t = !async.token
func.func private @launch(%before: !t, %m: !m) -> !t {
  %done = async.execute [%before] {
    memref.copy %m, %m : !m to !m
    async.yield
  }
  return %done : !t
}
func.func @f(%first: !t, %other: !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %next = call @launch(%first, %a) : (!t, !m) -> !t
  %last = call @launch(%next, %b) : (!t, !m) -> !t
  memref.dealloc %a : !m
  async.await %last : !t
  memref.dealloc %b : !m
  return
}

// -----

// An earlier token says nothing of a later task.
// verdict: error free-during-task
!m = memref<4xf32>
!t = !async.token
func.func private @launch(%before: !t, %m: !m) -> !t {
  %done = async.execute [%before] {
    memref.copy %m, %m : !m to !m
    async.yield
  }
  return %done : !t
}
func.func @f(%first: !t, %other: !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %next = call @launch(%first, %a) : (!t, !m) -> !t
  %last = call @launch(%next, %b) : (!t, !m) -> !t
  async.await %next : !t
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  async.await %last : !t
  return
}

// -----

// A helper waits.
// verdict: proved
!m = memref<4xf32>
!t = !async.token
func.func private @finish(%t: !t, %m: !m, %c: i1) {
  async.await %t : !t
  return
}
func.func @f(%c: i1) {
  %a = memref.alloc() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  call @finish(%t, %a, %c) : (!t, !m, i1) -> ()
  memref.dealloc %a : !m
  return
}

// -----

// A helper may not wait.
// verdict: unproved free-during-task
!m = memref<4xf32>
!t = !async.token
func.func private @finish(%t: !t, %m: !m, %c: i1) {
  scf.if %c {
    async.await %t : !t
  }
  return
}
func.func @f(%c: i1) {
  %a = memref.alloc() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  call @finish(%t, %a, %c) : (!t, !m, i1) -> ()
  memref.dealloc %a : !m
  return
}

// -----

// A helper frees, and only then waits.
// verdict: unproved free-during-task
!m = memref<4xf32>
!t = !async.token
func.func private @finish(%t: !t, %m: !m, %c: i1) {
  memref.dealloc %m : !m
  async.await %t : !t
  return
}
func.func @f(%c: i1) {
  %a = memref.alloc() : !m
  %t = async.execute {
    memref.copy %a, %a : !m to !m
    async.yield
  }
  call @finish(%t, %a, %c) : (!t, !m, i1) -> ()
  return
}
