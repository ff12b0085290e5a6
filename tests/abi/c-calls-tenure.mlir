// A C caller owns each result, so only what is not new is copied: one allocation a result.

// RUN: tenure-opt %S/Inputs/callee.mlir --buffer-deallocation-pipeline \
// RUN:   | %compile-library %t.callee.so
// RUN: cc -shared -fPIC %S/Inputs/caller.c %t.callee.so -o %t.caller.so
// RUN: %compile-library %t.so %t.caller.so < %s
// RUN: checked-heap %t.so guard | FileCheck %s
// CHECK: "result": 75555, "allocs": 5, "leaks": 0,

func.func private @call_from_c() -> i64

func.func @main() -> i64 {
  %digits = call @call_from_c() : () -> i64
  return %digits : i64
}
