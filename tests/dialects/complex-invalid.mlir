// RUN: %expect-errors %s

func.func @f() {
  // expected-error @+1 {{needs two numbers}}
  %0 = complex.constant [1.0] : complex<f64>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs two numbers}}
  %0 = complex.constant [1.0, 2.0] : complex<f32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{'result' must be}}
  %0 = complex.add %x, %x : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{that of 'real' does not follow}}
  %0 = complex.re %x : f32
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{'result' must have type}}
  %0 = "complex.abs"(%z) : (complex<f32>) -> f64
  return
}
