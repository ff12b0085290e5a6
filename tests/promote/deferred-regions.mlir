// A slot that a region reads is promoted only if no write can overlap the region's run. Each slot
// that stays has a remark, so one that has none is gone.
// RUN: tenure-opt --mem2reg --remarks --verify-diagnostics --allow-unregistered-dialect %s -o %t
// RUN: FileCheck %s < %t

func.func private @use(i32)

// CHECK-LABEL: @never_awaited
// CHECK: @use(%x)
func.func @never_awaited(%x: i32, %y: i32) {
  %before = memref.alloca() : memref<i32>
  // expected-remark @+1 {{'async.execute' reads it in a region that may still be running at a later write}}
  %after = memref.alloca() : memref<i32>
  memref.store %x, %before[] : memref<i32>
  memref.store %x, %after[] : memref<i32>
  // expected-note @+1 {{here}}
  %task = async.execute {
    %a = memref.load %before[] : memref<i32>
    %b = memref.load %after[] : memref<i32>
    func.call @use(%a) : (i32) -> ()
    func.call @use(%b) : (i32) -> ()
    async.yield
  }
  memref.store %y, %after[] : memref<i32>
  return
}

// One store dominates the read, but the next trip runs it again. A slot of each trip's own is safe.
func.func @awaited_after_the_loop(%n: index, %x: i32) {
  // expected-remark @+1 {{may still be running}}
  %shared = memref.alloca() : memref<i32>
  %group = async.create_group %n : !async.group
  scf.for %i = %n to %n step %n {
    %own = memref.alloca() : memref<i32>
    memref.store %x, %shared[] : memref<i32>
    memref.store %x, %own[] : memref<i32>
    // expected-note @+1 {{here}}
    %task = async.execute {
      %a = memref.load %shared[] : memref<i32>
      %b = memref.load %own[] : memref<i32>
      async.yield
    }
    %rank = async.add_to_group %task, %group : !async.token
  }
  async.await_all %group
  return
}

// A wait for the group does not end a task that has not joined it yet.
func.func @joins_its_group_late(%n: index, %c: i1, %x: i32) {
  // expected-remark @+1 {{may still be running}}
  %early = memref.alloca() : memref<i32>
  %late = memref.alloca() : memref<i32>
  %group = async.create_group %n : !async.group
  // expected-note @+1 {{here}}
  %task = async.execute {
    %a = memref.load %early[] : memref<i32>
    %b = memref.load %late[] : memref<i32>
    async.yield
  }
  async.await_all %group
  memref.store %x, %early[] : memref<i32>
  %rank = async.add_to_group %task, %group : !async.token
  async.await_all %group
  memref.store %x, %late[] : memref<i32>
  return
}

// A write overlaps the task from any depth, and from either side of the wait only if it is between.
func.func @awaited_in_its_own_block(%n: index, %c: i1, %x: i32) {
  // expected-remark @+1 {{may still be running}}
  %next = memref.alloca() : memref<i32>
  // expected-remark @+1 {{may still be running}}
  %deep = memref.alloca() : memref<i32>
  %around = memref.alloca() : memref<i32>
  scf.for %i = %n to %n step %n {
    memref.store %x, %around[] : memref<i32>
    // expected-note @+2 {{here}}
    // expected-note @+1 {{here}}
    %task = async.execute {
      %a = memref.load %next[] : memref<i32>
      %b = memref.load %deep[] : memref<i32>
      %d = memref.load %around[] : memref<i32>
      async.yield
    }
    scf.for %k = %n to %n step %n {
      scf.if %c {
        memref.store %x, %deep[] : memref<i32>
      }
    }
    memref.store %x, %next[] : memref<i32>
    async.await %task : !async.token
    memref.store %x, %around[] : memref<i32>
    scf.if %c {
      memref.store %x, %around[] : memref<i32>
    }
  }
  return
}

func.func @awaited_on_one_path(%c: i1, %x: i32) {
  // expected-remark @+1 {{may still be running}}
  %v = memref.alloca() : memref<i32>
  // expected-note @+1 {{here}}
  %task = async.execute {
    %a = memref.load %v[] : memref<i32>
    async.yield
  }
  scf.if %c {
    async.await %task : !async.token
  }
  memref.store %x, %v[] : memref<i32>
  return
}

func.func @inner_task_outlives_the_outer(%x: i32) {
  // expected-remark @+1 {{may still be running}}
  %v = memref.alloca() : memref<i32>
  %outer = async.execute {
    // expected-note @+1 {{here}}
    %inner = async.execute {
      %a = memref.load %v[] : memref<i32>
      async.yield
    }
    async.yield
  }
  async.await %outer : !async.token
  memref.store %x, %v[] : memref<i32>
  return
}

// A launch with no token is over when its op is.
// CHECK-LABEL: @launches
// CHECK: @use(%x)
// CHECK: @use(%y)
func.func @launches(%n: index, %x: i32, %y: i32) {
  %safe = memref.alloca() : memref<i32>
  // expected-remark @+1 {{'gpu.launch' reads it in a region that may still be running}}
  %racing = memref.alloca() : memref<i32>
  memref.store %x, %safe[] : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %a = memref.load %safe[] : memref<i32>
    func.call @use(%a) : (i32) -> ()
    gpu.terminator
  }
  memref.store %y, %safe[] : memref<i32>
  // expected-note @+1 {{here}}
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
                           threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %a = memref.load %safe[] : memref<i32>
    %b = memref.load %racing[] : memref<i32>
    func.call @use(%a) : (i32) -> ()
    gpu.terminator
  }
  memref.store %y, %racing[] : memref<i32>
  gpu.wait [%done]
  memref.store %x, %safe[] : memref<i32>
  return
}

func.func @parallel_loops(%n: index, %x: i32) -> i32 {
  %read = memref.alloca() : memref<i32>
  // expected-remark @+1 {{'memref.store' writes it in a region that may run many times at once}}
  %written = memref.alloca() : memref<i32>
  memref.store %x, %read[] : memref<i32>
  scf.forall (%i) in (%n) {
    %own = memref.alloca() : memref<i32>
    %a = memref.load %read[] : memref<i32>
    memref.store %a, %own[] : memref<i32>
    %b = memref.load %own[] : memref<i32>
    // expected-note @+1 {{here}}
    memref.store %b, %written[] : memref<i32>
  }
  %r = memref.load %written[] : memref<i32>
  memref.store %r, %read[] : memref<i32>
  return %r : i32
}

// An unknown op may run its region at any later time, even one that never ends.
// CHECK-LABEL: @unknown_op
// CHECK: @use(%x)
func.func @unknown_op(%x: i32) -> i32 {
  %before = memref.alloca() : memref<i32>
  // expected-remark @+1 {{'other.callback' reads it in a region that may still be running}}
  %after = memref.alloca() : memref<i32>
  // expected-remark @+1 {{writes it in a region that cannot pass a new value on}}
  %inside = memref.alloca() : memref<i32>
  memref.store %x, %before[] : memref<i32>
  // expected-note @+1 {{here}}
  "other.callback"() ({
    cf.br ^spin
  ^spin:
    %a = memref.load %before[] : memref<i32>
    %b = memref.load %after[] : memref<i32>
    func.call @use(%a) : (i32) -> ()
    // expected-note @+1 {{here}}
    memref.store %b, %inside[] : memref<i32>
    cf.br ^spin
  }) : () -> ()
  memref.store %x, %after[] : memref<i32>
  %r = memref.load %inside[] : memref<i32>
  return %r : i32
}
