// An elementwise kernel fuses into its one reader.
// RUN: %run-cases %s --fold-buffers
// AT-MOST: memref.alloc=18

// CHECK-LABEL: func.func @chain(
// CHECK: memref.alloc(
// CHECK: arith.muli
// CHECK-NOT: linalg.yield
// CHECK: arith.xori
// CHECK-NOT: linalg.yield
// CHECK: arith.subi
func.func @chain(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.map { arith.muli } ins(%x, %y : !m, !m) outs(%t : !m)
  %u = memref.alloc() : !m
  linalg.map { arith.xori } ins(%t, %x : !m, !m) outs(%u : !m)
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%u, %y : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @read_transposed(
// CHECK: memref.alloc(
// CHECK: arith.muli
// CHECK-NOT: linalg.yield
// CHECK: arith.subi
func.func @read_transposed(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.map { arith.muli } ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#turned, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %y : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @into_a_reduction(
// CHECK: memref.alloc(
// CHECK: linalg.reduce
// CHECK: arith.muli
// CHECK: memref.alloc(
func.func @into_a_reduction(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.map { arith.muli } ins(%x, %x : !m, !m) outs(%t : !m)
  %row = memref.alloc() : !v
  linalg.fill ins(%k : i32) outs(%row : !v)
  linalg.reduce { arith.addi } ins(%t : !m) outs(%row : !v) dimensions = [1]
  %r = memref.alloc() : !m
  linalg.broadcast ins(%row : !v) outs(%r : !m) dimensions = [0]
  return %r : !m
}

// CHECK-LABEL: func.func @subscripts_follow_the_map(
// CHECK: memref.alloc(
// CHECK: linalg.index 1
func.func @subscripts_follow_the_map(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]} outs(%t : !m) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %new = arith.index_cast %i : index to i32
    linalg.yield %new : i32
  }
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#turned, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %y : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @floats(
// CHECK: memref.alloc(
// CHECK: arith.mulf
// CHECK-NOT: linalg.yield
// CHECK: arith.addf
func.func @floats(%x: !m, %y: !m) -> !m {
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

// CHECK-LABEL: func.func @fast_math(
// CHECK-COUNT-2: memref.alloc(
func.func @fast_math(%x: !m, %y: !m) -> !m {
  %f = memref.alloc() : !floats
  linalg.map ins(%x : !m) outs(%f : !floats) (%e: i32, %old: f32) {
    %real = arith.sitofp %e : i32 to f32
    %square = arith.mulf %real, %real fastmath<contract> : f32
    linalg.yield %square : f32
  }
  %r = memref.alloc() : !m
  linalg.map ins(%f : !floats) outs(%r : !m) (%e: f32, %old: i32) {
    %tenth = arith.constant 0.1 : f32
    %more = arith.addf %e, %tenth fastmath<contract> : f32
    %bits = arith.bitcast %more : f32 to i32
    linalg.yield %bits : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @named_reader_takes_no_op(
// CHECK-COUNT-2: memref.alloc(
// CHECK: linalg.add ins(%t, %y :
func.func @named_reader_takes_no_op(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.map { arith.muli } ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.add ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @two_readers(
// CHECK-COUNT-2: memref.alloc(
func.func @two_readers(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.map { arith.muli } ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#turned, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %y : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %x : !m, !m) outs(%x : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @element_is_read_many_times(
// CHECK-COUNT-2: memref.alloc(
// CHECK: linalg.matmul ins(%t, %y :
func.func @element_is_read_many_times(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.map { arith.muli } ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  memref.copy %x, %r : !m to !m
  linalg.matmul ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @input_changes_first(
// CHECK-COUNT-2: memref.alloc(
func.func @input_changes_first(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.map { arith.muli } ins(%x, %x : !m, !m) outs(%t : !m)
  linalg.fill ins(%k : i32) outs(%y : !m)
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %y : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @reader_writes_the_input_elsewhere(
// CHECK-COUNT-2: memref.alloc(
func.func @reader_writes_the_input_elsewhere(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.map { arith.muli } ins(%x, %x : !m, !m) outs(%t : !m)
  linalg.generic {indexing_maps = [#turned, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %x : !m, !m) outs(%x : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  %r = memref.alloc() : !m
  memref.copy %x, %r : !m to !m
  return %r : !m
}
