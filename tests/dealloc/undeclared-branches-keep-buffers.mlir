// RUN: tenure-opt --allow-unregistered-dialect --buffer-deallocation-pipeline %s 2>/dev/null \
// RUN:   | FileCheck %s

// CHECK-LABEL: func.func @free_stays
// CHECK: memref.dealloc %m
func.func @free_stays() {
  %a = memref.alloc() : memref<f32>
  "user.br"(%a)[^next] : (memref<f32>) -> ()
^next(%m: memref<f32>):
  memref.dealloc %m : memref<f32>
  return
}

// What the branch passes is not the caller's to free, so a flag has to say which result is.
// CHECK-LABEL: func.func private @recursive
// CHECK-SAME:  -> (memref<f32>, i1)
func.func private @recursive(%given: memref<f32>, %c: i1, %d: i1) -> memref<f32> {
  cf.cond_br %c, ^again, ^stop
^again:
  %r = call @recursive(%given, %d, %d) : (memref<f32>, i1, i1) -> memref<f32>
  %a = memref.alloc() : memref<f32>
  return %a : memref<f32>
^stop:
  "user.br"(%given)[^next] : (memref<f32>) -> ()
^next(%m: memref<f32>):
  return %m : memref<f32>
}

// A coroutine takes the first edge, and then one of the others.
// CHECK-LABEL: func.func @suspends
// CHECK-NOT: memref.dealloc
// CHECK:     return
func.func @suspends(%x: f32) {
  %a = memref.alloc() : memref<f32>
  %id = async.coro.id
  %handle = async.coro.begin %id
  %state = async.coro.save %handle
  async.runtime.resume %handle
  async.coro.suspend %state, ^suspend, ^resume, ^cleanup
^resume:
  memref.store %x, %a[] : memref<f32>
  cf.br ^cleanup
^cleanup:
  async.coro.free %id, %handle
  cf.br ^suspend
^suspend:
  async.coro.end %handle
  return
}
