// RUN: %expect-errors %s --allow-unregistered-dialect

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{operand #1 does not dominate this use}}
  "my.use"(%i, %late) : (i32, i32) -> ()
  %late = "my.one"() : () -> i32
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{does not dominate this use}}
  %self = "my.use"(%self) : (i32) -> i32
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  cf.cond_br %c, ^left, ^join
^left:
  %x = "my.one"() : () -> i32
  cf.br ^join
^join:
  // expected-error @+1 {{does not dominate this use}}
  "my.use"(%x) : (i32) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  cf.cond_br %c, ^a(%i : i32), ^b
^a(%x: i32):
  cf.br ^b
^b:
  // expected-error @+1 {{does not dominate this use}}
  cf.br ^a(%x : i32)
}

// -----

func.func @f(%i: i32, %c: i1) {
  %r = scf.execute_region -> i32 {
    // expected-error @+1 {{does not dominate this use}}
    scf.yield %r : i32
  }
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  cf.br ^live
^dead:
  %x = "my.one"() : () -> i32
  cf.br ^live
^live:
  // expected-error @+1 {{does not dominate this use}}
  "my.use"(%x) : (i32) -> ()
  return
}
