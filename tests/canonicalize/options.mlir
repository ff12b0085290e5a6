// RUN: tenure-opt --canonicalize='top-down=0 disable-patterns=A,B region-simplify=aggressive max-iterations=-1' %s | FileCheck %s --check-prefix=ALL
// RUN: tenure-opt --pass-pipeline='builtin.module(func.func(canonicalize{region-simplify=disabled}))' %s | FileCheck %s --check-prefix=BLOCKS
// RUN: tenure-opt --canonicalize='max-iterations=1 max-num-rewrites=1' %s | FileCheck %s --check-prefix=ONE
// RUN: not tenure-opt --canonicalize='max-iterations=1 test-convergence' %s 2>&1 | FileCheck %s --check-prefix=UNSETTLED
// RUN: not tenure-opt --canonicalize=max-iterations=3x %s 2>&1 | FileCheck %s --check-prefix=NUMBER

// ALL:       arith.constant 16
// ALL-NEXT:  return
// BLOCKS:    arith.constant 16
// BLOCKS:    ^last(%x: i32):
// ONE:       arith.muli %c4_i32, %c4_i32
// NUMBER:    the option 'max-iterations' needs a whole number, but has '3x'
// UNSETTLED: options.mlir:[[@LINE+1]]:1: error: this was still changing when max-iterations=1 ran out
func.func @f() -> i32 {
  %two = arith.constant 2 : i32
  %four = arith.muli %two, %two : i32
  %sixteen = arith.muli %four, %four : i32
  cf.br ^last(%sixteen : i32)
^last(%x: i32):
  return %x : i32
}
