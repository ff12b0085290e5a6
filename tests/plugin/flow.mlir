// Regions, functions and slots of a dialect that only its interfaces describe.
// RUN: %plugin %s -p 'builtin.module(tenure{passes=mem2reg,buffer-loop-hoisting,buffer-deallocation-pipeline trust=probe})' \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

// The slot becomes a value that the loop carries. A load that converts the value is not exact.
// CHECK-LABEL: @promoted
// CHECK-NOT: memref.alloca
// CHECK: "probe.for"({{.*}}, %arg1)
// CHECK-LABEL: @converted
// CHECK: negated
func.func @promoted(%n: index, %x: f32) -> f32 {
  %slot = memref.alloca() : memref<f32>
  "probe.store"(%x, %slot) : (f32, memref<f32>) -> ()
  "probe.for"(%n, %n, %n) ({
  ^body(%i: index):
    %old = "probe.load"(%slot) : (memref<f32>) -> f32
    %new = arith.addf %old, %old : f32
    "probe.store"(%new, %slot) : (f32, memref<f32>) -> ()
    "probe.yield"() : () -> ()
  }) : (index, index, index) -> ()
  %y = "probe.load"(%slot) : (memref<f32>) -> f32
  return %y : f32
}

func.func @converted(%x: f32) -> f32 {
  %slot = memref.alloca() : memref<f32>
  "probe.store"(%x, %slot) : (f32, memref<f32>) -> ()
  %y = "probe.load"(%slot) {negated} : (memref<f32>) -> f32
  return %y : f32
}

// -----

// This op's verifier refuses a carried value, so the slot stays, and the buffer is still freed.
// CHECK-LABEL: @rigid
// CHECK: memref.alloca
// CHECK: memref.dealloc
func.func @rigid(%n: index, %x: f32) -> f32 {
  %slot = memref.alloca() : memref<f32>
  %a = memref.alloc() : memref<8xf32>
  "probe.count"(%n, %n, %n) ({
  ^body(%i: index):
    %new = "probe.load"(%a, %i) : (memref<8xf32>, index) -> f32
    "probe.store"(%new, %slot) : (f32, memref<f32>) -> ()
    "probe.yield"() : () -> ()
  }) : (index, index, index) -> ()
  %y = "probe.load"(%slot) : (memref<f32>) -> f32
  return %y : f32
}

// -----

// Iterations that run at once each need a buffer of their own.
// CHECK-LABEL: @parallel
// CHECK-NOT: memref.alloc
// CHECK: probe.parallel
// CHECK: memref.alloc
// CHECK: memref.dealloc
// CHECK: probe.yield
func.func @parallel(%n: index, %x: f32) {
  "probe.parallel"(%n, %n, %n) ({
  ^body(%i: index):
    %a = memref.alloc() : memref<8xf32>
    "probe.store"(%x, %a, %i) : (f32, memref<8xf32>, index) -> ()
    "probe.yield"() : () -> ()
  }) : (index, index, index) -> ()
  return
}

// -----

// The caller owns what the function returns.
// CHECK: probe.func
// CHECK-NOT: memref.dealloc
// CHECK-LABEL: @caller
// CHECK: probe.load
// CHECK-NEXT: memref.dealloc
"probe.func"() <{sym_name = "make", sym_visibility = "private", function_type = () -> memref<8xf32>}> ({
  %a = memref.alloc() : memref<8xf32>
  "probe.return"(%a) : (memref<8xf32>) -> ()
}) : () -> ()

func.func @caller(%i: index) -> f32 {
  %a = "probe.call"() <{callee = @make}> : () -> memref<8xf32>
  %x = "probe.load"(%a, %i) : (memref<8xf32>, index) -> f32
  return %x : f32
}
