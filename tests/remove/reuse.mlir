// An elementwise kernel writes over an input that dies there.
// RUN: %run-cases %s --reuse-buffers
// AT-MOST: memref.alloc=19

// CHECK-LABEL: func.func @chain(
// CHECK: memref.alloc(
// CHECK: linalg.add ins(%[[ONE:[a-z]+]], %x : !m, !m) outs(%[[ONE]] :
// CHECK: linalg.sub ins(%y, %[[ONE]] : !m, !m) outs(%[[ONE]] :
func.func @chain(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %u = memref.alloc() : !m
  linalg.add ins(%t, %x : !m, !m) outs(%u : !m)
  %r = memref.alloc() : !m
  linalg.sub ins(%y, %u : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @loop_nest(
// CHECK: memref.alloc(
func.func @loop_nest(%x: !m, %y: !m) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  scf.for %i = %c0 to %side step %c1 {
    scf.for %j = %c0 to %side step %c1 {
      %e = memref.load %t[%i, %j] : !m
      %square = arith.muli %e, %e : i32
      memref.store %square, %r[%i, %j] : !m
    }
  }
  return %r : !m
}

// CHECK-LABEL: func.func @alignment_is_kept(
// CHECK: memref.alloc({{.*}}) {alignment = 128 : i64}
func.func @alignment_is_kept(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() {alignment = 128 : i64} : !m
  linalg.add ins(%t, %x : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @stencil(
// CHECK-COUNT-2: memref.alloc(
func.func @stencil(%x: !m, %y: !m) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  scf.for %i = %c0 to %side step %c1 {
    scf.for %j = %c0 to %side step %c1 {
      %before = affine.max affine_map<(j) -> (j - 1, 0)>(%j)
      %e = memref.load %t[%i, %before] : !m
      %square = arith.muli %e, %e : i32
      memref.store %square, %r[%i, %j] : !m
    }
  }
  return %r : !m
}

// CHECK-LABEL: func.func @read_at_two_places(
// CHECK-COUNT-2: memref.alloc(
func.func @read_at_two_places(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#turned, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %t : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @read_again(
// CHECK-COUNT-2: memref.alloc(
func.func @read_again(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.add ins(%t, %x : !m, !m) outs(%r : !m)
  linalg.mul ins(%r, %t : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @read_again_through_a_view(
// CHECK-COUNT-2: memref.alloc(
func.func @read_again_through_a_view(%x: !m, %y: !m) -> !m {
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %view = memref.collapse_shape %t [[0, 1]] : !m into !flat
  %r = memref.alloc() : !m
  linalg.add ins(%t, %x : !m, !m) outs(%r : !m)
  %e = memref.load %view[%c1] : !flat
  memref.store %e, %r[%c1, %c1] : !m
  return %r : !m
}

// CHECK-LABEL: func.func @read_again_by_the_next_iteration(
// CHECK-COUNT-2: memref.alloc(
// CHECK: memref.alloc(
func.func @read_again_by_the_next_iteration(%x: !m, %y: !m) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  scf.for %i = %c0 to %c2 step %c1 {
    %u = memref.alloc() : !m
    linalg.add ins(%t, %x : !m, !m) outs(%u : !m)
    linalg.mul ins(%u, %y : !m, !m) outs(%y : !m)
  }
  %r = memref.alloc() : !m
  memref.copy %y, %r : !m to !m
  return %r : !m
}

// CHECK-LABEL: func.func @not_elementwise(
// CHECK-COUNT-2: memref.alloc(
func.func @not_elementwise(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%r : !m)
  linalg.matmul ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @another_element_type(
// CHECK-COUNT-2: memref.alloc(
func.func @another_element_type(%x: !m, %y: !m) -> !m {
  %f = memref.alloc() : !floats
  linalg.map ins(%x : !m) outs(%f : !floats) (%e: i32, %old: f32) {
    %real = arith.sitofp %e : i32 to f32
    %square = arith.mulf %real, %real : f32
    linalg.yield %square : f32
  }
  %r = memref.alloc() : !m
  linalg.map ins(%f : !floats) outs(%r : !m) (%e: f32, %old: i32) {
    %tenth = arith.constant 0.1 : f32
    %more = arith.addf %e, %tenth : f32
    %bits = arith.bitcast %more : f32 to i32
    linalg.yield %bits : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @caller_sees_its_argument(
// CHECK: memref.alloc(
// CHECK: outs(%r :
func.func @caller_sees_its_argument(%x: !m, %y: !m) -> !m {
  %r = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%r : !m)
  return %r : !m
}
