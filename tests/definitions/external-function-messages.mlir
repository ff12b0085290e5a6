// RUN: tenure-opt --load-dialect=%S/Inputs/functions.ops %s --buffer-deallocation-pipeline \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: @kept
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func private @remember(memref<f32>)
func.func @kept() {
  // expected-note @+1 {{the buffer comes from here}}
  %m = memref.alloc() : memref<f32>
  // expected-warning @+1 {{calls a function that may keep it}}
  call @remember(%m) : (memref<f32>) -> ()
  return
}

// -----

// A body says more than a declaration.
// CHECK: @has_a_body
// CHECK: memref.dealloc
func.func private @remember(%m: memref<f32>) {
  return
}
func.func @has_a_body() {
  %m = memref.alloc() : memref<f32>
  call @remember(%m) : (memref<f32>) -> ()
  return
}

// -----

// expected-error @+1 {{does not fit the operands and results that a definition file gives 'make'}}
func.func private @make(index) -> memref<?xf32>

// -----

// expected-error @+1 {{does not fit}}
func.func private @make() -> f32

// -----

// expected-error @+1 {{does not fit}}
llvm.func @destroy(!llvm.ptr, i64)

// -----

// expected-error @+1 {{does not fit}}
llvm.func @table()

// -----

// A view that is no buffer could not be followed.
// expected-error @+1 {{does not fit}}
func.func private @tail(memref<f32>) -> tensor<f32>

// -----

// expected-error @+1 {{does not fit}}
func.func private @typed(i32, memref<f32>) -> f32

// -----

// expected-error @+1 {{does not fit}}
func.func private @typed(index, memref<f32>) -> f64

// -----

// CHECK: @typed
// CHECK: llvm.func @destroy
func.func private @typed(index, memref<f32>) -> f32
llvm.func @destroy(!llvm.ptr)
