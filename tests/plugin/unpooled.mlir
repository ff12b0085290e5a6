// Allocations and frees that no interface ties together are left to the program, and never proved.
// RUN: %plugin %s -p 'builtin.module(tenure-check)' --verify-diagnostics
// RUN: not %plugin %s -p 'builtin.module(tenure-check{strict})'

// An op that says that it frees a buffer is not covered by the promise about undeclared ops.
// RUN: %plugin %s -p 'builtin.module(tenure{unknown-ops=borrow passes=buffer-deallocation-pipeline})' \
// RUN:   | FileCheck %s --implicit-check-not=memref.dealloc

func.func @leak() {
  // expected-warning @below {{allocates memory that cannot be followed}}
  %a = "probe.take"() : () -> memref<8xf32>
  // expected-warning @below {{allocates memory that cannot be followed}}
  %handle = "probe.open"() : () -> i32
  return
}

// CHECK-LABEL: @freed
// CHECK: probe.give
func.func @freed() {
  // expected-note @below {{}}
  %a = memref.alloc() : memref<8xf32>
  // expected-warning @+2 {{frees memory that cannot be followed}}
  // expected-warning @+1 {{[escape]}}
  "probe.give"(%a) : (memref<8xf32>) -> ()
  return
}
