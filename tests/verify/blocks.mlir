// RUN: %expect-errors %s --allow-unregistered-dialect

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{must be the last operation in its block}}
  return
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{ends a block, but is not a terminator}}
  cf.assert %c, "holds"
}

// -----

// expected-error @+1 {{has an empty block}}
func.func @f() {
  cf.br ^empty
^empty:
}

// -----

func.func @f() {
^entry:
  // expected-error @+1 {{branches to its region's entry block}}
  cf.br ^entry
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{passes 0 values to its successor, which takes 1}}
  cf.br ^next
^next(%x: i32):
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{passes 'i1' as value #0 to its successor, which takes 'i32'}}
  cf.br ^next(%c : i1)
^next(%x: i32):
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  %r = scf.execute_region -> i32 {
    // expected-error @+1 {{passes 'i1' as value #0 to the list of results}}
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{passes 1 value to its function's list of results, which takes 0}}
  return %i : i32
}
