// RUN: %expect-errors %s --tenure-pipeline=heap=none

// A refusal leaves the output file as it was.
// RUN: echo old > %t && not tenure-opt %s --split-input-file --tenure-pipeline=heap=none -o %t
// RUN: grep -x old %t

func.func private @use(memref<?xf32>)
func.func @each_buffer_is_named(%n: index) {
  // expected-error @+1 {{its size is not known before the program runs; give it a static shape}}
  %a = memref.alloc(%n) : memref<?xf32>
  // expected-error @+1 {{its size is not known before the program runs}}
  %b = memref.alloc(%n) : memref<?xf32>
  call @use(%a) : (memref<?xf32>) -> ()
  call @use(%b) : (memref<?xf32>) -> ()
  return
}

// -----

func.func @kept(%box: memref<memref<512xf32>>) {
  // expected-error @+1 {{an op may keep it; make it a memref.global}}
  %a = memref.alloc() : memref<512xf32>
  memref.store %a, %box[] : memref<memref<512xf32>>
  return
}

// -----

func.func private @use(memref<512xf32>)
func.func @recursive(%again: i1) {
  // expected-error @+1 {{its function is recursive; turn the recursion into a loop}}
  %a = memref.alloc() : memref<512xf32>
  scf.if %again {
    func.call @recursive(%again) : (i1) -> ()
  }
  call @use(%a) : (memref<512xf32>) -> ()
  return
}

// -----

func.func private @use(memref<512xf32>)
func.func @parallel() {
  scf.forall (%i) in (4) {
    // expected-error @+1 {{it is in code that may run in parallel}}
    %a = memref.alloc() : memref<512xf32>
    func.call @use(%a) : (memref<512xf32>) -> ()
  }
  return
}

// -----

// The copy that the ABI asks for counts, though the input has no allocation.
func.func @fixed_layout(%a: memref<4xf32, strided<[2]>>) -> memref<4xf32, strided<[2]>> {
  // expected-error @+1 {{it is returned, and its result cannot become an out-parameter}}
  return %a : memref<4xf32, strided<[2]>>
}

// -----

func.func @manual(%i: index) -> f32 {
  // expected-error @+1 {{its free is left to the program; take out bufferization.manual_deallocation}}
  %a = memref.alloc() {bufferization.manual_deallocation} : memref<512xf32>
  %x = memref.load %a[%i] : memref<512xf32>
  memref.dealloc %a {bufferization.manual_deallocation} : memref<512xf32>
  return %x : f32
}

// -----

func.func private @make() -> memref<4xf32>
func.func @takes_a_result(%i: index) -> f32 {
  // expected-error @+1 {{this frees a buffer that was allocated elsewhere}}
  %a = call @make() : () -> memref<4xf32>
  %x = memref.load %a[%i] : memref<4xf32>
  return %x : f32
}

// -----

func.func private @malloc(i64) -> !llvm.ptr
func.func @by_hand(%n: i64) -> !llvm.ptr {
  // expected-error @+1 {{this calls a function that allocates}}
  %p = call @malloc(%n) : (i64) -> !llvm.ptr
  return %p : !llvm.ptr
}

// -----

func.func @unranked_copy(%a: memref<*xf32>, %b: memref<*xf32>) {
  // expected-error @+1 {{this copy calls memrefCopy; cast its buffers to ranked types}}
  memref.copy %a, %b : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func private @make() -> memref<*xf32>
func.func @unranked_result() {
  // expected-error @+1 {{the descriptor of an unranked result goes through the heap}}
  %a = call @make() : () -> memref<*xf32>
  return
}

// -----

func.func private @work()
func.func @task() {
  // expected-error @+1 {{a task's state is allocated when it starts}}
  %token = async.execute {
    func.call @work() : () -> ()
    async.yield
  }
  async.await %token : !async.token
  return
}
