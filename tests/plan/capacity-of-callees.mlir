// A function with no buffer of its own still answers for what its callees hold.
// RUN: not tenure-opt %s --split-input-file --plan-memory='capacity=1999 arena=global' 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:

func.func private @use(memref<1000xi8> {llvm.nocapture})

func.func @left() {
  %a = memref.alloc() : memref<1000xi8>
  call @use(%a) : (memref<1000xi8>) -> ()
  return
}

func.func @right() {
  %a = memref.alloc() : memref<1000xi8>
  call @use(%a) : (memref<1000xi8>) -> ()
  return
}

func.func @one_global_twice() {
  call @left() : () -> ()
  call @left() : () -> ()
  return
}

// CHECK: :[[#@LINE+2]]:1: error: this function cannot fit in 1999 bytes: 2000 are alive at once
// CHECK: note: 2000 bytes are in the global arenas of its callees
func.func @two_globals() {
  call @one_global_twice() : () -> ()
  call @right() : () -> ()
  return
}

// -----

func.func private @use(memref<1000xi8> {llvm.nocapture})

func.func @work() {
  %a = memref.alloc() : memref<1000xi8>
  call @use(%a) : (memref<1000xi8>) -> ()
  return
}

func.func @in_parallel(%n: index) {
  scf.forall (%i) in (%n) {
    // CHECK: :[[#@LINE+1]]:5: error: {{.*}} any number of threads or tasks may hold this memory
    func.call @work() : () -> ()
  }
  return
}
