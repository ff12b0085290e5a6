// A global or a new argument changes the module around the function, so the pass must run on that.

// RUN: tenure-opt %s --pass-pipeline='builtin.module(builtin.module(plan-memory{arena=global}))' \
// RUN:   | FileCheck %s --check-prefix=INNER
// INNER:      @outer
// INNER-NEXT: %a = memref.alloc()
// INNER:      module @nested
// INNER-NEXT: memref.global "private" @inner_arena

// RUN: tenure-opt %s --pass-pipeline='builtin.module(func.func(tenure-pipeline{arena=argument \
// RUN:   max-alloc-size-in-bytes=0}))' 2>&1 | FileCheck %s --check-prefix=FUNCTION
// FUNCTION:      warning: {{.*}} the pass does not run on its whole module
// FUNCTION:      @outer() {
// FUNCTION:      %arena = memref.alloc
// FUNCTION:      @inner() {
// FUNCTION-NEXT: %a = memref.alloc()

// RUN: tenure-opt %s --plan-memory=arena=global 2>&1 | FileCheck %s --check-prefix=ALL
// ALL-DAG: warning: {{.*}} because it is not in a plain module
// ALL-DAG: warning: {{.*}} because it is not a plain function
// ALL-DAG: memref.global "private" @outer_arena
// ALL-DAG: memref.global "private" @inner_arena

func.func private @use(memref<4xf32>)

func.func @outer() {
  %a = memref.alloc() : memref<4xf32>
  call @use(%a) : (memref<4xf32>) -> ()
  return
}

module @nested {
  func.func @inner() {
    %a = memref.alloc() : memref<4xf32>
    return
  }
}

gpu.module @device {
  gpu.func @kernel() kernel {
    %a = memref.alloc() : memref<4xf32>
    gpu.return
  }
  func.func @helper() {
    %a = memref.alloc() : memref<4xf32>
    return
  }
}
