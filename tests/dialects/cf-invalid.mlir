// RUN: %expect-errors %s

func.func @f(%n: i32) {
  // expected-error @+1 {{passes 1 value}}
  cf.br ^next(%n : i32)
^next:
  return
}

// -----

func.func @f(%c: i1, %n: i32, %x: f32) {
  // expected-error @+1 {{which takes}}
  cf.cond_br %c, ^next(%n : i32), ^next(%x : f32)
^next(%a: i32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{one weight for each successor}}
  cf.cond_br %c weights([1]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{needs an integer}}
  cf.switch %x : f32, [default: ^next]
^next:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{needs one case value for each}}
  "cf.switch"(%n)[^next, ^next] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{requires attribute 'msg'}}
  "cf.assert"(%c) : (i1) -> ()
  return
}
