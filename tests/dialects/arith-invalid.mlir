// RUN: %expect-errors %s

func.func @f() {
  // expected-error @+1 {{needs a signless integer}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs a number or elements}}
  %0 = arith.constant "text" : i8
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must have type}}
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{'result' must be}}
  %0 = arith.addi %x, %x : f32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{'result' must be}}
  %0 = arith.addf %n, %n : i32
  return
}

// -----

func.func @f(%i: index, %n: i32) {
  // expected-error @+1 {{'rhs' must have type}}
  %0 = "arith.addi"(%n, %i) : (i32, index) -> i32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{one of: none, nsw, nuw}}
  %0 = arith.addi %n, %n overflow<fast> : i32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{one of: eq}}
  %0 = arith.cmpi oeq, %n, %n : i32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{a case of its enumeration}}
  %0 = "arith.cmpi"(%n, %n) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{to be wider than}}
  %0 = arith.extsi %n : i32 to i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{to be wider than}}
  %0 = arith.truncf %x : f32 to f64
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{to be as wide as}}
  %0 = arith.bitcast %x : f32 to i64
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @+1 {{casts between index and an integer}}
  %0 = arith.index_cast %n : i32 to i64
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{needs one shape throughout}}
  %0 = arith.fptosi %v : vector<2xf32> to vector<3xi32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %mask: vector<3xi1>) {
  // expected-error @+1 {{needs one shape throughout}}
  %0 = arith.select %mask, %v, %v : vector<3xi1>, vector<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{one of: none, reassoc}}
  %0 = arith.negf %x fastmath<> : f32
  return
}
