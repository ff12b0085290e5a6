// A function that takes its arena from its callers keeps its ABI, so C code links as before.
// RUN: tenure-opt %s --plan-memory --buffer-deallocation-pipeline > %t
// RUN: FileCheck %s < %t
// RUN: %compile-library %t.callee.so < %t
// RUN: cc -shared -fPIC %S/Inputs/caller.c %t.callee.so -o %t.so
// RUN: checked-heap %t.so guard | FileCheck %s --check-prefix=RESULT
// RESULT: "result": 2468, "allocs": {{[0-9]+}}, "leaks": 0,

// Only the wrapper of a private function whose address is not taken may go.
// RUN: tenure-opt %s --plan-memory=drop-private-originals | FileCheck %s --check-prefix=DROP
// DROP:     func.func @exported(%x: i64) -> i64
// DROP-NOT: @hidden(
// DROP:     func.func private @pointed_to(%x: i64) -> i64

!m = memref<512xi64>

// Gives one more than %from holds, unless the two overlap.
func.func private @shift(%from: !m, %to: !m) -> i64 {
  %one = arith.constant 1 : i64
  linalg.fill ins(%one : i64) outs(%to : !m)
  %x = affine.load %from[511] : !m
  %y = affine.load %to[0] : !m
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}

// CHECK: func.func private @exported_inner(%x: i64, %arena: memref<8192xi8>)
// CHECK: func.func @exported(%x: i64) -> i64 attributes {llvm.emit_c_interface}
func.func @exported(%x: i64) -> i64 attributes {llvm.emit_c_interface} {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  %y = call @shift(%a, %b) : (!m, !m) -> i64
  return %y : i64
}

// CHECK: func.func private @hidden_inner(%x: i64, %arena: memref<8192xi8>)
// CHECK: func.func private @hidden(%x: i64) -> i64
func.func private @hidden(%x: i64) -> i64 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  %y = call @shift(%a, %b) : (!m, !m) -> i64
  return %y : i64
}

// CHECK: func.func private @pointed_to(%x: i64) -> i64
func.func private @pointed_to(%x: i64) -> i64 {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  %y = call @shift(%a, %b) : (!m, !m) -> i64
  return %y : i64
}

// CHECK: constant @pointed_to : (i64) -> i64
func.func @pointer() -> ((i64) -> i64) {
  %f = func.constant @pointed_to : (i64) -> i64
  return %f : (i64) -> i64
}

// CHECK:      func.func @all(%x: i64) -> i64
// CHECK:      call @exported_inner
// CHECK:      call @hidden_inner
func.func @all(%x: i64) -> i64 {
  %a = call @exported(%x) : (i64) -> i64
  %b = call @hidden(%a) : (i64) -> i64
  %c = call @pointed_to(%b) : (i64) -> i64
  return %c : i64
}
