// A capacity that is met changes nothing.
// RUN: tenure-opt %s --plan-memory > %t
// RUN: tenure-opt %s --plan-memory=capacity=99 | diff - %t
// RUN: tenure-opt %s --plan-memory=capacity=1000000 | diff - %t

// RUN: tenure-opt %s --plan-memory=capacity=34 --verify-diagnostics
// RUN: not tenure-opt %s --plan-memory=capacity=0 -o %t 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: tenure-opt %s --plan-memory | diff - %t
// NONE: error: the arena cannot fit in 0 bytes

// RUN: not tenure-opt %s --plan-memory=capacity=66 2>&1 | FileCheck %s --check-prefix=PADDING
// PADDING: cannot fit in 66 bytes: at most 35 are alive at once, but every packing leaves gaps

// RUN: not tenure-opt %s --tenure-pipeline='capacity=34 max-alloc-size-in-bytes=0' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PIPELINE
// PIPELINE: error: the arena cannot fit in 34 bytes

// RUN: not tenure-opt %s --plan-memory=capacity=-1 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: not tenure-opt %s --plan-memory=effort=-1 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: not tenure-opt %s --tenure-pipeline=capacity=-1 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// NEGATIVE: the option '{{capacity|effort}}' cannot be negative, but is -1

// RUN: not tenure-opt %s --plan-memory=capacity=64K 2>&1 | FileCheck %s --check-prefix=UNIT
// UNIT: the option 'capacity' needs a whole number, but has '64K'

// RUN: not tenure-opt %s --plan-memory=arena=stack 2>&1 | FileCheck %s --check-prefix=HOME
// HOME: 'stack' is not a value of the option 'arena'; try 'heap', 'global' or 'argument'

func.func private @one(memref<8xi8> {llvm.nocapture})
func.func private @two(memref<3xi8> {llvm.nocapture}, memref<32xi8> {llvm.nocapture})

// expected-error @+1 {{the arena cannot fit in 34 bytes: 35 are alive at once}}
func.func @f() {
  %early = memref.alloc() : memref<8xi8>
  call @one(%early) : (memref<8xi8>) -> ()
  // expected-note @+1 {{3 bytes are alive at the peak}}
  %small = memref.alloc() {alignment = 64} : memref<3xi8>
  // expected-note @+1 {{32 bytes are alive at the peak}}
  %large = memref.alloc() {alignment = 64} : memref<32xi8>
  call @two(%small, %large) : (memref<3xi8>, memref<32xi8>) -> ()
  return
}
