// RUN: tenure-opt --remarks --loop-invariant-code-motion --cse --verify-diagnostics %s

func.func @f(%m: memref<i32>, %other: memref<i32>, %n: index, %x: i32) -> i32 {
  %first = memref.load %m[] : memref<i32>
  %r = affine.for %i = 0 to %n iter_args(%sum = %first) -> i32 {
    // expected-remark @+2 {{'memref.load' is not hoisted, since what it reads may change}}
    // expected-remark @+1 {{'memref.load' is not replaced by an earlier value}}
    %a = memref.load %m[] : memref<i32>
    // expected-remark @+1 {{'arith.divsi' is not hoisted, since it might not have run}}
    %b = arith.divsi %first, %x : i32
    // expected-note @+2 {{this may change it}}
    // expected-note @+1 {{this may change it}}
    memref.store %b, %other[] : memref<i32>
    affine.yield %a : i32
  }
  return %r : i32
}
