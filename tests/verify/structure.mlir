// RUN: %expect-errors %s --allow-unregistered-dialect

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{requires attribute 'msg'}}
  "cf.assert"(%c) : (i1) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{attribute 'msg' must be a string}}
  "cf.assert"(%c) <{msg = 1}> : (i1) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{expects 1 operands, but has 2}}
  "cf.assert"(%c, %c) <{msg = ""}> : (i1, i1) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{expects 0 results, but has 1}}
  %r = "cf.assert"(%c) <{msg = ""}> : (i1) -> i1
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{'arg' must have type 'i1', but has 'i32'}}
  "cf.assert"(%i) <{msg = ""}> : (i32) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{do not fit its 'operandSegmentSizes'}}
  "cf.cond_br"(%c)[^a, ^a] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1) -> ()
^a:
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{expects 1 successors, but has 0}}
  "cf.br"() : () -> ()
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{expects 2 regions, but has 0}}
  "scf.if"(%c) : (i1) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{needs a block in its region 'thenRegion'}}
  "scf.if"(%c) ({}, {}) : (i1) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{expects to be directly inside}}
  scf.yield
}
