// On some path nothing awaits each of these tasks, so its buffer must stay.
// RUN: tenure-opt %s --buffer-deallocation-pipeline 2> %t | FileCheck %s --implicit-check-not=dealloc
// RUN: grep 'warning: a buffer is never freed' %t | count 7
!m = memref<8xf32>
!t = !async.token

func.func private @launch(%m: !m) -> !t {
  %done = async.execute {
    memref.copy %m, %m : !m to !m
    async.yield
  }
  return %done : !t
}

// CHECK: @loop_keeps_only_the_last(
func.func @loop_keeps_only_the_last(%first: !t, %n: index) {
  %m = memref.alloc() : !m
  %last = affine.for %i = 0 to %n iter_args(%before = %first) -> !t {
    %done = func.call @launch(%m) : (!m) -> !t
    affine.yield %done : !t
  }
  async.await %last : !t
  return
}

func.func @loop_drops_on_one_path(%other: !t, %n: index, %c: i1) {
  %m = memref.alloc() : !m
  %first = call @launch(%m) : (!m) -> !t
  %last = affine.for %i = 0 to %n iter_args(%before = %first) -> !t {
    %next = scf.if %c -> !t {
      scf.yield %before : !t
    } else {
      scf.yield %other : !t
    }
    affine.yield %next : !t
  }
  async.await %last : !t
  return
}

func.func @last_is_not_awaited(%first: !t, %n: index) {
  %last = affine.for %i = 0 to %n iter_args(%before = %first) -> !t {
    %m = memref.alloc() : !m
    %done = func.call @launch(%m) : (!m) -> !t
    async.await %before : !t
    affine.yield %done : !t
  }
  return
}

func.func private @may_finish(%token: !t, %c: i1) {
  scf.if %c {
    async.await %token : !t
  }
  return
}

func.func @helper_may_not_wait(%c: i1) {
  %m = memref.alloc() : !m
  %done = call @launch(%m) : (!m) -> !t
  call @may_finish(%done, %c) : (!t, i1) -> ()
  return
}

func.func private @launch_twice(%m: !m) -> (!t, !t) {
  %a = call @launch(%m) : (!m) -> !t
  %b = call @launch(%m) : (!m) -> !t
  return %a, %b : !t, !t
}

func.func @one_of_two_is_awaited() {
  %m = memref.alloc() : !m
  %a, %b = call @launch_twice(%m) : (!m) -> (!t, !t)
  async.await %a : !t
  return
}

func.func private @finish_weakly(%token: !t) attributes {llvm.linkage = #llvm.linkage<weak>} {
  async.await %token : !t
  return
}

func.func @helper_may_be_replaced() {
  %m = memref.alloc() : !m
  %done = call @launch(%m) : (!m) -> !t
  call @finish_weakly(%done) : (!t) -> ()
  return
}

func.func @group_is_awaited_too_soon(%n: index) {
  %m = memref.alloc() : !m
  %group = async.create_group %n : !async.group
  %done = call @launch(%m) : (!m) -> !t
  async.await_all %group
  %rank = async.add_to_group %done, %group : !t
  return
}
