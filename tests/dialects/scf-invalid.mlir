// RUN: %expect-errors %s

func.func @f(%x: f32, %c: i1) {
  // expected-error @+1 {{passes 0 values}}
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %k: i32) {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    // expected-error @+1 {{passes 'i32' as value #0}}
    scf.yield %k : i32
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{a counter of its bounds' type}}
  "scf.for"(%n, %n, %n) ({
  ^bb0(%i: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{to end with 'scf.condition'}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has the case value 1 twice}}
  scf.index_switch %n
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{allows no arguments}}
  scf.execute_region {
  ^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one counter}}
  scf.parallel () = () to () step () {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{two bounds and a step for each counter}}
  scf.parallel (%i) = (%n, %n) to (%n) step (%n) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs 1 arguments in its body, but has 2}}
  scf.parallel (%i, %j) = (%n) to (%n) step (%n) {
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{passes 0 values}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{one region for each operand}}
    scf.reduce(%x : f32)
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{passes 2 values to its region, which takes 1}}
    scf.reduce(%x : f32) {
    ^bb0(%a: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %k: i32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      // expected-error @+1 {{must return 'f32'}}
      scf.reduce.return %k : i32
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{two bounds and a step for each counter}}
  scf.forall (%i) = (0, 0) to (4) step (1) {
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{'outputs' must be tensor}}
  %r = scf.forall (%i) in (4) shared_outs(%o = %m) -> memref<4xf32> {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{to end with 'scf.forall.in_parallel'}}
  scf.forall (%i) in (4) {
    scf.yield
  }
  return
}
