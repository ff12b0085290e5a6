// RUN: tenure-opt %s --buffer-deallocation-pipeline --verify-diagnostics | FileCheck %s
// RUN: tenure-opt %s --buffer-deallocation-pipeline --unknown-ops=borrow | FileCheck %s --check-prefix=BORROW

func.func private @start(memref<4xf32>) -> !async.token

// The token may stand for work on the buffer that goes on after the call.
// CHECK-NOT: memref.dealloc
// BORROW: call @start
// BORROW-NEXT: memref.dealloc %a
func.func @caller() {
  // expected-note @+1 {{the buffer comes from here}}
  %a = memref.alloc() : memref<4xf32>
  // expected-warning @+1 {{calls a function that may keep it}}
  %token = call @start(%a) : (memref<4xf32>) -> !async.token
  async.await %token : !async.token
  return
}
