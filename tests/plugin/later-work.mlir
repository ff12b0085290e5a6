// Any op with an effect may leave work running, and any later one may be what waits for it.
// RUN: %plugin %s -p 'builtin.module(tenure{passes=buffer-deallocation-pipeline},tenure-check{strict})' \
// RUN:   --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,LATE --implicit-check-not=memref.dealloc
// RUN: %plugin %s -p 'builtin.module(tenure{passes=buffer-deallocation-pipeline unknown-ops=borrow})' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,EARLY --implicit-check-not=memref.dealloc
// RUN: %plugin %s -p 'builtin.module(tenure{passes=buffer-deallocation-pipeline trust=probe},tenure-check{strict trust=probe})' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,EARLY --implicit-check-not=memref.dealloc

// What the promise frees early is not proved without it.
// RUN: not %plugin %s -p 'builtin.module(tenure{passes=buffer-deallocation-pipeline trust=probe},tenure-check{strict})' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNPROVED
// UNPROVED-COUNT-5: whether a later op is what waits for it

// CHECK-LABEL: @written
// CHECK: probe.update
// EARLY-NEXT: memref.dealloc
// CHECK-NEXT: probe.update
// LATE-NEXT: memref.dealloc
// CHECK-NEXT: arith.addf
func.func @written(%status: memref<i32>, %x: f32) -> f32 {
  %a = memref.alloc() : memref<8xf32>
  "probe.update"(%a) : (memref<8xf32>) -> ()
  "probe.update"(%status) : (memref<i32>) -> ()
  %y = arith.addf %x, %x : f32
  return %y : f32
}

// Ops that only read may give a ticket, and redeem it.
// CHECK-LABEL: @read
// CHECK: probe.load
// EARLY-NEXT: memref.dealloc
// CHECK-NEXT: probe.load
// LATE-NEXT: memref.dealloc
func.func @read(%answers: memref<?xi32>, %i: index) -> (i32, i32) {
  %a = memref.alloc() : memref<8xi32>
  %ticket = "probe.load"(%a, %i) : (memref<8xi32>, index) -> i32
  %answer = "probe.load"(%answers, %i) : (memref<?xi32>, index) -> i32
  return %ticket, %answer : i32, i32
}

// The op may still be filling the buffer that it gives.
// CHECK-LABEL: @given
// CHECK: probe.fetch
// EARLY-NEXT: probe.free
// CHECK-NEXT: probe.update
// LATE-NEXT: probe.free
func.func @given(%status: memref<i32>) {
  %a = "probe.fetch"() : () -> memref<8xf32>
  "probe.update"(%status) : (memref<i32>) -> ()
  return
}

// With no result, nothing shows that an op waits for its region, or a call for its callee.
// CHECK-LABEL: @region
// CHECK: probe.for
// CHECK: (index, index, index) -> ()
// EARLY-NEXT: memref.dealloc
// CHECK-NEXT: probe.update
// LATE-NEXT: memref.dealloc
func.func @region(%status: memref<i32>, %n: index, %x: f32) {
  %a = memref.alloc() : memref<8xf32>
  "probe.for"(%n, %n, %n) ({
  ^body(%i: index):
    memref.store %x, %a[%i] : memref<8xf32>
    "probe.yield"() : () -> ()
  }) : (index, index, index) -> ()
  "probe.update"(%status) : (memref<i32>) -> ()
  return
}

func.func private @work(%a: memref<8xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%a : memref<8xf32>)
  return
}

// CHECK-LABEL: @call
// CHECK: probe.call
// EARLY-NEXT: memref.dealloc
// CHECK-NEXT: probe.update
// LATE-NEXT: memref.dealloc
func.func @call(%status: memref<i32>, %x: f32) {
  %a = memref.alloc() : memref<8xf32>
  "probe.call"(%a, %x) <{callee = @work}> : (memref<8xf32>, f32) -> ()
  "probe.update"(%status) : (memref<i32>) -> ()
  return
}
