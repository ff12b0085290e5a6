// Threads may meet at any op with an effect, whatever its name, unless the user trusts it.
// RUN: %plugin %s -p 'builtin.module(tenure)' | FileCheck %s --check-prefixes=CHECK,ORDERED
// RUN: %plugin %s -p 'builtin.module(tenure{unknown-ops=borrow})' | FileCheck %s --check-prefixes=CHECK,ORDERED
// RUN: %plugin %s -p 'builtin.module(tenure{trust=other,probe.pure})' | FileCheck %s --check-prefixes=CHECK,ORDERED
// RUN: %plugin %s -p 'builtin.module(tenure{trust=probe})' | FileCheck %s --check-prefixes=CHECK,TRUSTED

memref.global @data : memref<f32> = uninitialized
memref.global @word : memref<i32> = uninitialized

// CHECK-LABEL: @across_a_write
// CHECK: memref.load
// CHECK-NEXT: probe.update
// ORDERED-NEXT: memref.load
// CHECK-NEXT: return
func.func @across_a_write() -> (f32, f32) {
  %data = memref.get_global @data : memref<f32>
  %word = memref.get_global @word : memref<i32>
  %first = memref.load %data[] : memref<f32>
  "probe.update"(%word) : (memref<i32>) -> ()
  %second = memref.load %data[] : memref<f32>
  return %first, %second : f32, f32
}

// The first store may be what the op publishes.
// CHECK-LABEL: @published
// ORDERED: memref.store
// TRUSTED-NOT: memref.store
// CHECK: probe.store
// CHECK-NEXT: memref.store
func.func @published(%x: f32, %y: f32, %ready: i32) {
  %data = memref.get_global @data : memref<f32>
  %word = memref.get_global @word : memref<i32>
  memref.store %x, %data[] : memref<f32>
  "probe.store"(%ready, %word) : (i32, memref<i32>) -> ()
  memref.store %y, %data[] : memref<f32>
  return
}

// An op that only reads may be an acquiring load, though mem2reg could promote it on a slot.
// CHECK-LABEL: @spin
// ORDERED: scf.while
// ORDERED-NEXT: probe.load
// ORDERED: memref.load
// TRUSTED-NOT: memref.load
// CHECK: return
func.func @spin(%x: f32) -> f32 {
  %data = memref.get_global @data : memref<f32>
  %word = memref.get_global @word : memref<i32>
  %zero = arith.constant 0 : i32
  memref.store %x, %data[] : memref<f32>
  scf.while : () -> () {
    %flag = "probe.load"(%word) : (memref<i32>) -> i32
    %again = arith.cmpi eq, %flag, %zero : i32
    scf.condition(%again)
  } do {
    scf.yield
  }
  %y = memref.load %data[] : memref<f32>
  return %y : f32
}

// A region may be a critical section.
// CHECK-LABEL: @section
// CHECK: memref.load
// CHECK-NEXT: probe.if
// ORDERED-NEXT: memref.load
// ORDERED: memref.load
// TRUSTED-NOT: memref.load
// CHECK: return
func.func @section(%c: i1, %n: i32) -> (f32, f32, f32) {
  %data = memref.get_global @data : memref<f32>
  %word = memref.get_global @word : memref<i32>
  %before = memref.load %data[] : memref<f32>
  %inside = "probe.if"(%c) ({
    %x = memref.load %data[] : memref<f32>
    memref.store %n, %word[] : memref<i32>
    "probe.yield"(%x) : (f32) -> ()
  }, {
    "probe.yield"(%before) : (f32) -> ()
  }) : (i1) -> f32
  %after = memref.load %data[] : memref<f32>
  return %before, %inside, %after : f32, f32, f32
}

// No other thread can reach this slot, and no op without effects is a barrier.
// CHECK-LABEL: @alone
// CHECK-NEXT: memref.get_global
// CHECK-NEXT: memref.load
// CHECK-NEXT: probe.pure
// CHECK-NEXT: return
func.func @alone() -> (f32, f32) {
  %data = memref.get_global @data : memref<f32>
  %slot = memref.alloca() : memref<f32>
  %first = memref.load %data[] : memref<f32>
  "probe.store"(%first, %slot) : (f32, memref<f32>) -> ()
  %x = "probe.load"(%slot) : (memref<f32>) -> f32
  %y = "probe.pure"(%x) : (f32) -> f32
  %second = memref.load %data[] : memref<f32>
  return %y, %second : f32, f32
}
