// RUN: %expect-errors %s

func.func @f(%n: i32) {
  // expected-error @+1 {{'result' must be}}
  %0 = math.sqrt %n : i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{'result' must be}}
  %0 = math.ctpop %x : f32
  return
}

// -----

func.func @f(%v: vector<2xf32>, %ns: vector<3xi32>) {
  // expected-error @+1 {{needs one shape throughout}}
  %0 = math.fpowi %v, %ns : vector<2xf32>, vector<3xi32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error @+1 {{'result' must have type}}
  %0 = "math.isnan"(%v) : (vector<2xf32>) -> i1
  return
}
