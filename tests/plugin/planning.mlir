// Buffers share an arena either way, but take each other's bytes only under a promise.
// RUN: %plugin %s -p 'builtin.module(tenure,tenure-check{strict})' --verify-diagnostics \
// RUN:   | FileCheck %s -DBYTES=49152
// RUN: %plugin %s -p 'builtin.module(tenure{trust=probe.update})' | FileCheck %s -DBYTES=32768

!m = memref<4096xi32>

// CHECK-LABEL: @f
// CHECK: memref.alloc() {{.*}} memref<[[BYTES]]xi8>
// CHECK-NOT: memref.alloc
// CHECK-COUNT-5: probe.update
// CHECK-NEXT: memref.dealloc
func.func @f() -> (i32, i32, i32, i32, i32) {
  %a = memref.alloc() : !m
  %0 = "probe.update"(%a) : (!m) -> i32
  %b = memref.alloc() : !m
  %1 = "probe.update"(%b) : (!m) -> i32
  %2 = "probe.update"(%a) : (!m) -> i32
  %c = memref.alloc() : !m
  %3 = "probe.update"(%c) : (!m) -> i32
  %4 = "probe.update"(%b) : (!m) -> i32
  return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}

// A callee that may outlast its call keeps its own memory.
// CHECK: func.func private @work(%{{[a-z0-9]*}}: memref<4096xi32>) {
// CHECK: memref.alloc
// CHECK-LABEL: @caller
// CHECK-NOT: memref.alloc
func.func private @work(%out: !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  "probe.update"(%a) : (!m) -> ()
  "probe.update"(%b) : (!m) -> ()
  linalg.add ins(%a, %b : !m, !m) outs(%out : !m)
  return
}

func.func @caller(%out: !m) {
  "probe.call"(%out) <{callee = @work}> : (!m) -> ()
  "probe.call"(%out) <{callee = @work}> : (!m) -> ()
  return
}
