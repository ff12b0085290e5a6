// RUN: %expect-errors %s

func.func @f() {
  // expected-error @+1 {{must be the last operation}}
  ub.unreachable
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expects 1 results}}
  "ub.poison"() : () -> ()
  return
}
