// RUN: %expect-errors %s

func.func @f(%i: index, %n: i32) {
  // expected-error @+1 {{'rhs' must have type}}
  %0 = "index.add"(%i, %n) : (index, i32) -> index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{casts between index and an integer}}
  %0 = index.casts %i : index to index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{one of: eq}}
  %0 = index.cmp less(%i, %i)
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{attribute 'value' must be}}
  %0 = "index.constant"() <{value = 1 : i32}> : () -> index
  return
}
