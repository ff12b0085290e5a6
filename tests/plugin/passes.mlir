// The plugin gives what tenure-opt gives, by default and with passes of the user's choice.
// RUN: %plugin %root/examples/transformer-block.mlir -p 'builtin.module(tenure)' -o %t.inside
// RUN: tenure-opt %root/examples/transformer-block.mlir --tenure-pipeline | mlir-opt -o %t.outside
// RUN: diff %t.inside %t.outside

// RUN: %plugin-frees %s | FileCheck %s --check-prefix=FREED
// FREED: memref.alloc() : memref<64xf32>
// FREED: memref.dealloc

// RUN: %plugin %s -p 'builtin.module(tenure{passes=cse,plan-memory{arena=global}},tenure-check{strict})' \
// RUN:   | FileCheck %s --check-prefix=GLOBAL
// GLOBAL: memref.global
// GLOBAL-NOT: memref.alloc(

// RUN: not %plugin %s -p 'builtin.module(tenure{passes=polish})' 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: {{.*}}polish

// A pass that fails after others have changed the IR leaves none of their changes.
// RUN: not %plugin %s -p 'builtin.module(tenure{passes=buffer-deallocation-pipeline,verify-no-heap})' \
// RUN:   --mlir-print-ir-after-failure 2>&1 | FileCheck %s --check-prefix=FAILED --implicit-check-not=memref.dealloc
// FAILED: passes.mlir:[[#@LINE+7]]:8: error:
// FAILED: IR Dump After Tenure Failed
// FAILED: memref.alloc() : memref<64xf32>

// RUN: not %plugin %s -p 'builtin.module(tenure-check)' 2>&1 | FileCheck %s --check-prefix=LEAK
// LEAK: error: {{.*}}%alloc{{.*}} [leak]
func.func @f(%x: f32, %i: index, %k: index) -> f32 {
  %a = memref.alloc() : memref<64xf32>
  memref.store %x, %a[%i] : memref<64xf32>
  %y = memref.load %a[%k] : memref<64xf32>
  return %y : f32
}
