// However its cases are written, a switch takes the same way.
// RUN: %run-checked %s --canonicalize
// AT-MOST: cf.switch=1

func.func @lines() -> i64 {
  %flag = arith.constant 2 : i64
  %wrong = arith.constant 100 : i64
  "cf.switch"(%flag)[^wrong, ^wrong, ^right] <{case_values = dense<[1,
      2]> : vector<2xi64>, case_operand_segments = array<i32: 0, 0>,
      operandSegmentSizes = array<i32: 1, 0, 0>}> : (i64) -> ()
^wrong:
  return %wrong : i64
^right:
  return %flag : i64
}

func.func @comment() -> i64 {
  %flag = arith.constant 2 : i64
  %wrong = arith.constant 10 : i64
  "cf.switch"(%flag)[^wrong, ^wrong, ^wrong, ^right] <{case_values = dense<[1 // once, 2
      , 3, 2]> : vector<3xi64>, case_operand_segments = array<i32: 0, 0, 0>,
      operandSegmentSizes = array<i32: 1, 0, 0>}> : (i64) -> ()
^wrong:
  return %wrong : i64
^right:
  return %flag : i64
}

func.func @main() -> i64 {
  %a = call @lines() : () -> i64
  %b = call @comment() : () -> i64
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}
