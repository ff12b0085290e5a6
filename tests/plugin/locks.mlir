// What other threads wrote may show after a lock or an atomic update, whichever buffer that names.
// RUN: %plugin %s -p 'builtin.module(tenure{passes=cse})' | FileCheck %s

memref.global @data : memref<f32> = uninitialized
memref.global @word : memref<i32> = uninitialized

// CHECK-LABEL: @f
// CHECK: memref.load
// CHECK-NEXT: probe.update
// CHECK-NEXT: probe.update
// CHECK-NEXT: memref.load
// CHECK-NEXT: probe.update
// CHECK-NEXT: memref.load
func.func @f() -> (f32, f32, f32, f32) {
  %data = memref.get_global @data : memref<f32>
  %word = memref.get_global @word : memref<i32>
  %first = memref.load %data[] : memref<f32>
  "probe.update"(%word) : (memref<i32>) -> ()
  %same = memref.load %data[] : memref<f32>
  %old = "probe.update"(%word) : (memref<i32>) -> i32
  %second = memref.load %data[] : memref<f32>
  "probe.update"(%word) {acquire} : (memref<i32>) -> ()
  %third = memref.load %data[] : memref<f32>
  return %first, %same, %second, %third : f32, f32, f32, f32
}
