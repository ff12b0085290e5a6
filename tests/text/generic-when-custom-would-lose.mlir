// RUN: tenure-opt %s --allow-unregistered-dialect | tenure-opt --allow-unregistered-dialect \
// RUN:   | FileCheck %s

// CHECK-LABEL: @type_that_no_rule_gives
// CHECK: "gpu.subgroup_mma_constant_matrix"(%x) : (f32) -> !my.matrix
func.func @type_that_no_rule_gives(%x: f32) {
  %r = "gpu.subgroup_mma_constant_matrix"(%x) : (f32) -> !my.matrix
  return
}

// CHECK-LABEL: @cases_that_are_not_plain
// CHECK: case_values = dense<[1, 0x02]>
// CHECK: case_values = dense<[255]>
// CHECK: -128: ^end
func.func @cases_that_are_not_plain(%x: i8) {
  "cf.switch"(%x)[^wraps, ^end, ^end] <{case_operand_segments = array<i32: 0, 0>,
    case_values = dense<[1, 0x02]> : vector<2xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^wraps:
  "cf.switch"(%x)[^plain, ^end] <{case_operand_segments = array<i32: 0>,
    case_values = dense<[255]> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^plain:
  "cf.switch"(%x)[^end, ^end] <{case_operand_segments = array<i32: 0>,
    case_values = dense<[-128]> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^end:
  return
}

// CHECK-LABEL: @cases_of_one_bit
// CHECK: 1: ^end
func.func @cases_of_one_bit(%x: i1) {
  cf.switch %x : i1, [default: ^end, 1: ^end]
^end:
  return
}

// CHECK-LABEL: @result_spelled_unlike_its_rule
// CHECK: "async.coro.id"() : () -> !my.id
// CHECK: = async.coro.id{{$}}
func.func @result_spelled_unlike_its_rule() {
  %other = "async.coro.id"() : () -> !my.id
  %usual = "async.coro.id"() : () -> !async.coro.id
  return
}

// CHECK-LABEL: @carried_type_spelled_in_two_ways
// CHECK: "affine.for"(%start)
// CHECK: "scf.for"(%n, %n, %n, %start)
// CHECK: scf.for %k
func.func @carried_type_spelled_in_two_ways(%start: !my.pair<1, 2>, %n: index) {
  %a = affine.for %i = 0 to 4 iter_args(%x = %start) -> (!my.pair<1,2>) {
    affine.yield %x : !my.pair<1,2>
  }
  %b = scf.for %j = %n to %n step %n iter_args(%x = %start) -> (!my.pair<1,2>) {
    scf.yield %x : !my.pair<1,2>
  }
  %c = scf.for %k = %n to %n step %n iter_args(%x = %start) -> (!my.pair<1, 2>) {
    scf.yield %x : !my.pair<1, 2>
  }
  return
}

// CHECK-LABEL: @flag_without_a_name
// CHECK: <{overflowFlags = 5 : i32}>
// CHECK: overflow<nsw, nuw>
func.func @flag_without_a_name(%x: i32) {
  %unknown = "llvm.add"(%x, %x) <{overflowFlags = 5 : i32}> : (i32, i32) -> i32
  %known = "llvm.add"(%x, %x) <{overflowFlags = 3 : i32}> : (i32, i32) -> i32
  return
}

// CHECK-LABEL: @token_spelled_unlike_its_keyword
// CHECK: "gpu.wait"() : () -> !my.token
// CHECK: = gpu.wait async{{$}}
func.func @token_spelled_unlike_its_keyword() {
  %other = "gpu.wait"() : () -> !my.token
  %usual = "gpu.wait"() : () -> !gpu.async.token
  return
}
