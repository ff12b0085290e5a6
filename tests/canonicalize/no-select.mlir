// A dialect's conversion may know scf.if and not arith.select.
// RUN: tenure-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @no_select_of_a_dialects_type(
// CHECK-NEXT: scf.if
func.func @no_select_of_a_dialects_type(%c: i1, %a: !async.token, %b: !async.token) -> !async.token {
  %r = scf.if %c -> !async.token {
    scf.yield %a : !async.token
  } else {
    scf.yield %b : !async.token
  }
  return %r : !async.token
}
