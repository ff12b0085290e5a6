// RUN: %roundtrip %s

func.func @conditions(%c: i1, %x: f32) {
  scf.if %c {
  }
  scf.if %c {
  } else {
    scf.yield {note}
  } {note}
  %r:2 = scf.if %c -> (f32, i1) {
    scf.yield %x, %c : f32, i1
  } else {
    scf.yield %x, %c : f32, i1
  }
  return
}

func.func @switches(%i: index, %x: f32) {
  scf.index_switch %i
  default {
  }
  %r = scf.index_switch %i {note} -> f32
  case 0 {
    scf.yield %x : f32
  }
  case -3 {
    scf.yield %x : f32
  }
  default {
    scf.yield %x : f32
  }
  return
}

func.func @regions(%x: f32) {
  %r = scf.execute_region -> f32 {
    cf.br ^next(%x : f32)
  ^next(%y: f32):
    scf.yield %y : f32
  }
  scf.execute_region no_inline {
    scf.yield
  } {note}
  return
}

func.func @loops(%n: index, %k: i32, %x: f32, %c: i1) {
  scf.for %i = %n to %n step %n {
  } {note}
  %sum = scf.for unsigned %i = %k to %k step %k iter_args(%a = %x) -> (f32) : i32 {
    scf.yield %a : f32
  }
  %last = scf.while (%a = %x) : (f32) -> i32 {
    scf.condition(%c) %k : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %x : f32
  } attributes {note}
  scf.while : () -> () {
    scf.condition(%c) {note}
  } do {
    scf.yield
  }
  return
}

func.func @parallel(%lo: index, %hi: index, %x: f32, %k: i32) {
  scf.parallel (%i, %j) = (%lo, %lo) to (%hi, %hi) step (%hi, %hi) {
  } {note}
  scf.parallel (%i) = (%lo) to (%hi) step (%hi) {
    "scf.reduce"() {note} : () -> ()
  }
  %r:2 = scf.parallel (%i) = (%lo) to (%hi) step (%hi) init (%x, %k) -> (f32, i32) {
    scf.reduce(%x, %k : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %b {note} : i32
    } {note}
  }
  return
}

func.func @forall(%n: index, %t: tensor<?xf32>, %part: tensor<1xf32>) {
  scf.forall (%i, %j) in (4, %n) {
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  scf.forall (%i, %j) = (1, %n) to (%n, 64) step (2, %n) {
    scf.forall.in_parallel {
    } {note}
  }
  %r = scf.forall (%i) in (%n) shared_outs(%out = %t) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return
}
