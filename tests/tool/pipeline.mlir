// A nested pipeline reaches only the ops that it names, and changes no signature.
// RUN: tenure-opt %s --pass-pipeline='builtin.module(func.func(buffer-deallocation-pipeline))' | FileCheck %s --check-prefix=OUTER
// OUTER: func.func private @outer(%m: memref<4xf32>) -> memref<4xf32>
// OUTER: memref.copy
// OUTER: @inner
// OUTER-NOT: memref.dealloc

// RUN: tenure-opt %s --pass-pipeline 'any( builtin.module(buffer-deallocation-pipeline) )' | FileCheck %s --check-prefix=INNER
// INNER-NOT: memref.copy
// INNER: @inner
// INNER: memref.dealloc

// RUN: tenure-opt %s --pass-pipeline='builtin.module(expand-realloc,buffer-deallocation-pipeline{private-function-dynamic-ownership=false})' \
// RUN:   --mlir-disable-threading --mlir-timing --mlir-pass-statistics --mlir-print-ir-before-all --mlir-print-ir-after-all \
// RUN:   -o %t 2>&1 | FileCheck %s --check-prefix=REPORTS
// REPORTS: IR Dump Before expand-realloc
// REPORTS: IR Dump After expand-realloc
// REPORTS: IR Dump Before buffer-deallocation-pipeline
// REPORTS-NOT: memref.dealloc
// REPORTS: IR Dump After buffer-deallocation-pipeline
// REPORTS: memref.dealloc
// REPORTS: Pass statistics report
// REPORTS: (S) 1 frees placed
// REPORTS: (S) 1 copies
// REPORTS: Execution time report
// REPORTS-NEXT: Parser
// REPORTS-NEXT: expand-realloc
// REPORTS-NEXT: buffer-deallocation-pipeline
// REPORTS-NEXT: Output
// REPORTS-NEXT: (100.0%) Total

// A value may be quoted or braced.
// RUN: tenure-opt %s -p 'builtin.module(buffer-deallocation-pipeline{private-function-dynamic-ownership="false"})' | FileCheck %s --check-prefix=OUTER-COPY
// RUN: tenure-opt %s -p 'builtin.module(buffer-deallocation-pipeline{ private-function-dynamic-ownership={false} })' | FileCheck %s --check-prefix=OUTER-COPY
// RUN: tenure-opt %s --buffer-deallocation-pipeline="private-function-dynamic-ownership='false'" | FileCheck %s --check-prefix=OUTER-COPY
// OUTER-COPY: memref.copy
// RUN: not tenure-opt %s -p 'builtin.module(buffer-deallocation-pipeline{private-function-dynamic-ownership="a }b"})' 2>&1 | FileCheck %s --check-prefix=QUOTED
// QUOTED: 'a }b' is not a value

// RUN: not tenure-opt %s -p 'builtin.module()' --pass-pipeline='builtin.module()' 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: --pass-pipeline is given twice
// RUN: not tenure-opt %s --pass-pipeline='expand-realloc' 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: as in 'builtin.module(expand-realloc)'
// RUN: not tenure-opt %s --pass-pipeline='func.func(expand-realloc)' 2>&1 | FileCheck %s --check-prefix=ROOT
// ROOT: the pipeline is for 'func.func'
// RUN: not tenure-opt %s --pass-pipeline='builtin.module(expand-realloc' 2>&1 | FileCheck %s --check-prefix=OPEN
// OPEN: expected ',' or ')' at character 30
// RUN: not tenure-opt %s --pass-pipeline='builtin.module(expand-relloc)' 2>&1 | FileCheck %s --check-prefix=NEAR
// RUN: not tenure-opt %s --expand-relloc 2>&1 | FileCheck %s --check-prefix=NEAR
// NEAR: did you mean '{{(--)?}}expand-realloc'?
// RUN: not tenure-opt %s --pass-pipeline='builtin.module(one-shot-bufferize)' 2>&1 | FileCheck %s --check-prefix=FAR
// RUN: not tenure-opt %s --one-shot-bufferize 2>&1 | FileCheck %s --check-prefix=FAR
// FAR: one-shot-bufferize'{{.*}}pipe the output through {{'?}}mlir-opt

// RUN: tenure-opt --show-dialects | FileCheck %s --check-prefix=DIALECTS
// DIALECTS: Available Dialects: builtin,acc,affine,{{.*}},vector

func.func private @outer(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}

module {
  func.func @inner() {
    %a = memref.alloc() : memref<4xf32>
    return
  }
}
