// A capacity bounds all that a function and its callees hold, or says why nothing can.
// RUN: tenure-opt %s --split-input-file --plan-memory='capacity=1000 report=false' \
// RUN:   --verify-diagnostics -o /dev/null

!m = memref<640xi8>
func.func private @use(!m {llvm.nocapture})
func.func private @callee() {
  %a = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  return
}
func.func @one_after_the_other() {
  %a = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  call @callee() : () -> ()
  return
}
// expected-error @+1 {{cannot fit in 1000 bytes: 1280 are alive at once}}
func.func @held_across_the_call() {
  // expected-note @+1 {{640 bytes are alive at the peak}}
  %a = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  // expected-note @+1 {{640 bytes are alive at the peak}}
  call @callee() : () -> ()
  call @use(%a) : (!m) -> ()
  return
}

// -----

!m = memref<640xi8>
// expected-error @+1 {{this function cannot fit in 1000 bytes: 1280 are alive at once}}
func.func @result(%x: !m) -> !m {
  // expected-note @+1 {{640 bytes are alive at the peak}}
  %a = memref.alloc() : !m
  // expected-note @+1 {{640 bytes are alive at the peak}}
  %result = memref.alloc() : !m
  memref.copy %x, %a : !m to !m
  memref.copy %a, %result : !m to !m
  return %result : !m
}

// -----

func.func private @use(memref<?xi8> {llvm.nocapture})
func.func @bounded(%n: index) {
  %size = affine.min affine_map<()[n] -> (960, n)>()[%n]
  %a = memref.alloc(%size) : memref<?xi8>
  call @use(%a) : (memref<?xi8>) -> ()
  return
}
func.func @unbounded(%n: index) {
  // expected-error @+1 {{cannot be promised: this buffer's size has no known bound}}
  %a = memref.alloc(%n) : memref<?xi8>
  call @use(%a) : (memref<?xi8>) -> ()
  return
}

// -----

!m = memref<16xi8>
func.func private @use(!m {llvm.nocapture})
func.func @done_before_it_recurs(%c: i1) {
  %a = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  scf.if %c {
    func.call @done_before_it_recurs(%c) : (i1) -> ()
  }
  return
}
func.func @recursive(%c: i1) {
  %a = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  scf.if %c {
    // expected-error @+1 {{cannot be promised: each level of this recursion holds memory}}
    func.call @recursive(%c) : (i1) -> ()
  }
  call @use(%a) : (!m) -> ()
  return
}

// -----

!m = memref<16xi8>
func.func private @use(!m {llvm.nocapture})
func.func @threads(%n: index) {
  scf.forall (%i) in (%n) {
    // expected-error @+1 {{any number of threads or tasks may hold this memory at once}}
    %a = memref.alloc() : !m
    func.call @use(%a) : (!m) -> ()
  }
  return
}

// -----

!m = memref<16xi8>
func.func @captured(%n: index, %table: memref<?x!m>) {
  affine.for %i = 0 to %n {
    // expected-error @+1 {{cannot be promised: any number of these buffers may be kept}}
    %a = memref.alloc() : !m
    memref.store %a, %table[%i] : memref<?x!m>
  }
  return
}

// -----

// A call through a value counts as one of any function whose address is taken.
!m = memref<640xi8>
func.func private @use(!m {llvm.nocapture})
func.func private @callee() {
  %a = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  return
}
// expected-error @+1 {{cannot fit in 1000 bytes: 1280 are alive at once}}
func.func @through_a_value() {
  %f = func.constant @callee : () -> ()
  // expected-note @+1 {{640 bytes are alive at the peak}}
  %a = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  // expected-note @+1 {{640 bytes are alive at the peak}}
  call_indirect %f() : () -> ()
  call @use(%a) : (!m) -> ()
  return
}
