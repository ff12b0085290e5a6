// What effects promise, and what they leave open.
// RUN: %plugin-frees %s 2> %t.warnings | FileCheck %s --implicit-check-not=memref.dealloc --implicit-check-not=probe.free
// RUN: FileCheck %s --check-prefix=WARNED --implicit-check-not=warning: < %t.warnings

// No interface ties these together, so the program's own free stays, and none is added.
// CHECK-LABEL: @by_hand
// CHECK: probe.give
func.func @by_hand() {
  %a = "probe.take"() : () -> memref<8xf32>
  "probe.give"(%a) : (memref<8xf32>) -> ()
  // WARNED: effects.mlir:[[#@LINE+1]]:{{.*}} warning: this buffer is never freed, since 'probe.take'
  %b = "probe.take"() : () -> memref<8xf32>
  return
}

// CHECK-LABEL: @view
// CHECK: probe.load
// CHECK-NEXT: memref.dealloc
func.func @view(%i: index) -> f32 {
  %a = memref.alloc() : memref<8xf32>
  %v = "probe.cast"(%a) : (memref<8xf32>) -> memref<?xf32>
  %x = "probe.load"(%v, %i) : (memref<?xf32>, index) -> f32
  return %x : f32
}

// Ops of one name answer differently: a float is no reference, but each of the others may be one.
// CHECK-LABEL: @results
// CHECK: -> f32
// CHECK-NEXT: memref.dealloc
func.func @results() -> (f32, i64, !llvm.ptr, tensor<8xf32>, memref<8xf32>) {
  %a = memref.alloc() : memref<8xf32>
  %x = "probe.pure"(%a) : (memref<8xf32>) -> f32
  %b = memref.alloc() : memref<8xf32>
  // WARNED: effects.mlir:[[#@LINE+1]]:{{.*}} warning: {{.*}}'probe.pure'
  %address = "probe.pure"(%b) : (memref<8xf32>) -> i64
  %c = memref.alloc() : memref<8xf32>
  // WARNED: effects.mlir:[[#@LINE+1]]:{{.*}} warning:
  %pointer = "probe.pure"(%c) : (memref<8xf32>) -> !llvm.ptr
  %d = memref.alloc() : memref<8xf32>
  // WARNED: effects.mlir:[[#@LINE+1]]:{{.*}} warning:
  %tensor = "probe.pure"(%d) : (memref<8xf32>) -> tensor<8xf32>
  %e = memref.alloc() : memref<8xf32>
  // WARNED: effects.mlir:[[#@LINE+1]]:{{.*}} warning:
  %alias = "probe.pure"(%e) : (memref<8xf32>) -> memref<8xf32>
  return %x, %address, %pointer, %tensor, %alias : f32, i64, !llvm.ptr, tensor<8xf32>, memref<8xf32>
}

// An op that also writes elsewhere may have put the buffer in a queue.
// CHECK-LABEL: @queue
// CHECK: "probe.send"()
// CHECK-NEXT: memref.dealloc
func.func @queue() {
  %a = memref.alloc() : memref<8xf32>
  "probe.send"(%a) : (memref<8xf32>) -> ()
  "probe.send"() : () -> ()
  return
}

// CHECK-LABEL: @pool
// CHECK: probe.load
// CHECK-NEXT: probe.free
func.func @pool(%i: index) -> f32 {
  %a = "probe.alloc"() : () -> memref<8xf32>
  %x = "probe.load"(%a, %i) : (memref<8xf32>, index) -> f32
  return %x : f32
}
