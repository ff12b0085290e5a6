// RUN: %expect-errors %s

func.func @f(%token: !async.token) {
  // expected-error @+1 {{must be an !async.value}}
  %done = async.execute (%token as %a: !async.token) {
    async.yield
  }
  return
}

// -----

func.func @f() {
  %done, %r = async.execute -> !async.value<f32> {
    // expected-error @+1 {{has 0 operands for 1 async values}}
    async.yield
  }
  return
}

// -----

func.func @f(%k: i32) {
  %done, %r = async.execute -> !async.value<f32> {
    // expected-error @+1 {{has 'i32' among its operands}}
    async.yield %k : i32
  }
  return
}

// -----

func.func @f(%v: !async.value<f32>) {
  // expected-error @+1 {{has 'i32' among its body arguments}}
  %done = "async.execute"(%v) <{operandSegmentSizes = array<i32: 0, 1>}> ({
  ^bb0(%a: i32):
    async.yield
  }) : (!async.value<f32>) -> !async.token
  return
}

// -----

func.func @f(%token: !async.token) {
  // expected-error @+1 {{has 1 results for 0 async values}}
  %r = "async.await"(%token) : (!async.token) -> f32
  return
}

// -----

func.func @f(%v: !async.value<f32>) {
  // expected-error @+1 {{has 'i32' among its results}}
  %r = "async.await"(%v) : (!async.value<f32>) -> i32
  return
}

// -----

func.func @f(%token: !async.token) {
  // expected-error @+1 {{does not follow}}
  %r = async.runtime.load %token : !async.token
  return
}

// -----

// expected-error @+1 {{must return a token, async values}}
async.func private @f() -> f32

// -----

// expected-error @+1 {{must return a token, async values}}
async.func private @f() -> (!async.value<f32>, !async.token)

// -----

async.func @f() -> !async.value<f32> {
  // expected-error @+1 {{has 0 operands for 1 async values}}
  return
}
