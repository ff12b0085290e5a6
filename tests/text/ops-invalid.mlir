// RUN: %expect-errors %s --allow-unregistered-dialect

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{'%nowhere' is not defined}}
  return %nowhere : i32
}

// -----

%i = "my.op"() : () -> i32
// expected-error @+1 {{'%i' is already defined}}
func.func @f(%i: i32) {
  return
}

// -----

%i = "my.op"() : () -> i32
module {
  // expected-error @+1 {{'%i' is already defined}}
  %i = "my.op"() : () -> i32
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{'%i' is already defined}}
  %i = "my.op"() : () -> i32
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{'%i' is used as 'i64', but has type 'i32'}}
  "my.op"(%i) : (i64) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  %p:2 = "my.op"() : () -> (i32, i32)
  // expected-error @+1 {{has no result #2: it names 2}}
  "my.op"(%p#2) : (i32) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  scf.if %c {
    %inner = "my.op"() : () -> i32
  }
  // expected-error @+1 {{is not defined, or not visible here}}
  "my.op"(%inner) : (i32) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  builtin.module {
    // expected-error @+1 {{is not defined, or not visible here}}
    "my.op"(%i) : (i32) -> ()
  }
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{is not defined in this region}}
  cf.br ^nowhere
}

// -----

func.func @f(%i: i32, %c: i1) {
  cf.br ^a
^a:
  return
// expected-error @+1 {{the block '^a' is already defined}}
^a:
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{has 1 operands, but 0 types}}
  "my.op"(%i) : () -> ()
  return
}

// -----

// expected-error @+1 {{has 1 results, but names for 2}}
%a, %b = "my.op"() : () -> i32

// -----

// expected-error @+1 {{expected a function type}}
"my.op"() : i32

// -----

// expected-error @+1 {{the dialect 'func' has no op}}
"func.jump"() : () -> ()

// -----

// expected-error @+1 {{the custom syntax of 'my.op' is unknown}}
my.op
