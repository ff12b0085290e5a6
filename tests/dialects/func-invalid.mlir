// RUN: %expect-errors %s

// expected-error @+1 {{cannot be public}}
func.func @f()

// -----

// expected-error @+1 {{body cannot be empty}}
func.func @f() {}

// -----

// expected-error @+1 {{cannot be variadic}}
func.func private @f(i32, ...)

// -----

// expected-error @+1 {{a dialect's prefix}}
func.func private @f(i32 {undotted})

// -----

// expected-error @+1 {{a dialect's prefix}}
func.func private @f() -> (i32 {undotted})

// -----

func.func @f() -> i32 {
  // expected-error @+1 {{passes 0 values}}
  return
}

// -----

// expected-error @+1 {{directly inside 'func.func'}}
func.return

// -----

func.func @f() {
  // expected-error @+1 {{which is not defined}}
  call @missing() : () -> ()
  return
}

// -----

func.func @f(%n: i32) {
  call @f(%n) : (i32) -> ()
  // expected-error @+1 {{passes 0 values to its callee}}
  call @f() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{to be a function of type}}
  %0 = constant @f : () -> i32
  return
}

// -----

// expected-error @+1 {{to be a function of type}}
%0 = func.constant @later : () -> ()
"func.func"() <{sym_name = "later"}> ({}) : () -> ()
