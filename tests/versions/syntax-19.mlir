// RUN: %python %S/Inputs/same_ir.py %s
// Each chunk has to show its version, or do without, on its own.

func.func @map(%a: memref<4xf32>, %b: memref<4xf32>, %x: f32) {
  linalg.map outs(%b : memref<4xf32>) () {
    linalg.yield %x : f32
  }
  linalg.map ins(%a : memref<4xf32>) outs(%b : memref<4xf32>) (%e: f32) {
    %s = arith.addf %e, %x : f32
    linalg.yield %s : f32
  }
  linalg.map { math.exp } ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @no_result(%a: memref<4xf32>) {
  memref.assume_alignment %a, 16 : memref<4xf32>
  return
}

// -----

func.func @to_tensor(%a: memref<?x4xf32, 1>, %u: memref<*xf32>) {
  %t = bufferization.to_tensor %a restrict writable : memref<?x4xf32, 1>
  %v = bufferization.to_tensor %u : memref<*xf32>
  return
}

// -----

func.func @to_memref(%t: tensor<f32>) {
  %m = bufferization.to_memref %t read_only : memref<f32>
  return
}

// -----

// MLIR 22 gives these kinds other numbers, and nothing else here shows the version.
func.func @kinds(%m: memref<i32>, %x: i32) -> i32 {
  %old = memref.atomic_rmw assign %x, %m[] : (i32, memref<i32>) -> i32
  %most = affine.parallel (%i) = (0) to (4) reduce ("muli") -> i32 {
    affine.yield %old : i32
  }
  return %most : i32
}

// -----

func.func @later_attributes(%m: memref<8xf32>, %i: index, %w: i64) {
  affine.if affine_set<(d0) : (d0 >= 0)>(%i) {
    %v = vector.load %m[%i] {alignment = 16 : i64} : memref<8xf32>, vector<4xf32>
  }
  %n = arith.trunci %w : i64 to i8
  return
}

// -----

func.func @delinearize(%i: index, %n: index) -> index {
  %d:2 = affine.delinearize_index %i into (%n, %n) : index, index
  return %d#1 : index
}

// -----

func.func @named(%a: memref<2x3xf32>, %b: memref<3x2xf32>, %c: memref<2x2xf32>, %i: memref<2x3xi8>,
                 %p: memref<5x2x3xf32>, %q: memref<5x3x2xf32>, %r: memref<5x2x2xf32>) {
  linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<3x2xf32>) outs(%c : memref<2x2xf32>)
  linalg.matmul_transpose_a ins(%b, %b : memref<3x2xf32>, memref<3x2xf32>) outs(%c : memref<2x2xf32>)
  linalg.matmul_transpose_b {cast = #linalg.type_fn<cast_unsigned>}
    ins(%i, %i : memref<2x3xi8>, memref<2x3xi8>) outs(%c : memref<2x2xf32>)
  linalg.batch_matmul ins(%p, %q : memref<5x2x3xf32>, memref<5x3x2xf32>) outs(%r : memref<5x2x2xf32>)
  linalg.batch_matmul_transpose_a ins(%q, %q : memref<5x3x2xf32>, memref<5x3x2xf32>) outs(%r : memref<5x2x2xf32>)
  linalg.batch_matmul_transpose_b ins(%p, %p : memref<5x2x3xf32>, memref<5x2x3xf32>) outs(%r : memref<5x2x2xf32>)
  linalg.batch_reduce_matmul ins(%p, %q : memref<5x2x3xf32>, memref<5x3x2xf32>) outs(%c : memref<2x2xf32>)
  linalg.elemwise_unary ins(%i : memref<2x3xi8>) outs(%a : memref<2x3xf32>)
  linalg.elemwise_unary {fun = #linalg.unary_fn<negf>} ins(%a : memref<2x3xf32>) outs(%a : memref<2x3xf32>)
  linalg.elemwise_binary ins(%a, %i : memref<2x3xf32>, memref<2x3xi8>) outs(%a : memref<2x3xf32>)
  linalg.elemwise_binary {fun = #linalg.binary_fn<max_signed>}
    ins(%a, %a : memref<2x3xf32>, memref<2x3xf32>) outs(%a : memref<2x3xf32>)
  return
}

// -----

func.func @tiles(%t: tensor<7xf32>, %d: tensor<2x4xf32>, %x: f32, %f: tensor<2x3x3x5xf32>,
                 %o: tensor<6x6x5x2xf32>) {
  %p = tensor.pack %t padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<7xf32> -> tensor<2x4xf32>
  %u = tensor.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> tensor<7xf32>
  %w = linalg.winograd_filter_transform m(4) r(3) ins(%f : tensor<2x3x3x5xf32>) outs(%o : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}

// -----

func.func @lists(%v: vector<4xf32>, %x: f32) {
  %m = vector.constant_mask [2] : vector<4xi1>
  %s = vector.shuffle %v, %v [0, 7, 3] : vector<4xf32>, vector<4xf32>
  %r = vector.multi_reduction <add>, %v, %x [0] : vector<4xf32> to f32
  return
}

// -----

func.func @vectors(%x: f32, %i: index, %k: i32, %z: vector<f32>) {
  %v = vector.splat %x : vector<4xf32>
  %e = vector.extractelement %v[%k : i32] : vector<4xf32>
  %f = vector.extractelement %z[] : vector<f32>
  %w = vector.insertelement %e, %v[%i : index] : vector<4xf32>
  %t = vector.flat_transpose %w {rows = 2 : i32, columns = 2 : i32} : vector<4xf32> -> vector<4xf32>
  %p = vector.matrix_multiply %t, %w {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
    : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %g = vector.splat %x : vector<3x4xf32>
  %h = vector.reshape %g, [%i], [%i], [4] : vector<3x4xf32> to vector<3x4xf32>
  %l = vector.warp_execute_on_lane_0(%i)[4] args(%x : f32) -> (vector<1xf32>) {
  ^bb0(%y: f32):
    vector.yield %v : vector<4xf32>
  }
  return
}

// -----

gpu.module @kernels [#nvvm.target] {
  gpu.func @k(%x: f32) kernel {
    %s = gpu.subgroup_reduce add %x : (f32) -> f32
    gpu.printf "%f %f" %x, %s : f32, f32
    gpu.return
  }
}

// -----

gpu.module @shows_nothing {
  gpu.func @k() kernel {
    gpu.return
  }
}

// -----

llvm.mlir.global internal @g(1 : i32) : i32
llvm.mlir.global_ctors {ctors = [@start], priorities = [0 : i32]}
llvm.func @start() attributes {memory = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none>} {
  llvm.return
}
llvm.func @personality(...) -> i32

llvm.func @f(%p: !llvm.ptr, %n: i64, %c: i1, %v: !llvm.vec<4 x ptr>,
             %w: !llvm.struct<(vec<2 x ptr<1>>)>, %x: !llvm.vec<? x 2 x ptr>) attributes {personality = @personality} {
  llvm.intr.lifetime.start 8, %p : !llvm.ptr
  %q = llvm.getelementptr inbounds %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %e = llvm.extractelement %v[%n : i64] : !llvm.vec<4 x ptr>
  %s = llvm.add %n, %n overflow<nsw, nuw> : i64
  %t = llvm.trunc %s : i64 to i32
  %k = llvm.intr.experimental.stepvector : vector<4xi32>
  %r = llvm.call_intrinsic "llvm.abs"(%t, %c) : (i32, i1) -> i32
  llvm.inline_asm has_side_effects "nop", "" : () -> ()
  "llvm.intr.assume"(%c) : (i1) -> ()
  llvm.call @start() : () -> ()
  llvm.call %p(%n) : !llvm.ptr, (i64) -> ()
  llvm.invoke @start() to ^done unwind ^caught : () -> ()
^caught:
  %l = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.br ^done
^done:
  llvm.return
}

// -----

llvm.func @shows_nothing(%p: !llvm.ptr, %n: i64) {
  %q = llvm.getelementptr inbounds %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %s = llvm.mul %n, %n overflow<nsw> : i64
  %t = llvm.trunc %s : i64 to i32
  llvm.return
}

// -----

llvm.func @traps() {
  "llvm.intr.trap"() : () -> ()
  "llvm.intr.ubsantrap"() <{failureKind = 1 : i8}> : () -> ()
  llvm.return
}

// -----

// In generic form, MLIR 22 would take these operands for an `allocate` clause.
func.func @threads(%c: i1, %n: i32) {
  omp.parallel if(%c) num_threads(%n : i32) {
    omp.terminator
  }
  return
}

// -----

omp.declare_reduction @sum : f32 init {
^bb0(%x: f32):
  omp.yield(%x : f32)
} combiner {
^bb0(%x: f32, %y: f32):
  %s = arith.addf %x, %y : f32
  omp.yield(%s : f32)
}
omp.private {type = private} @own : !llvm.ptr alloc {
^bb0(%p: !llvm.ptr):
  omp.yield(%p : !llvm.ptr)
}
omp.critical.declare @lock hint(contended)

func.func @loops(%p: !llvm.ptr, %q: !llvm.ptr, %n: index, %c: i1, %k: i32) {
  omp.parallel proc_bind(close) reduction(@sum %p -> %a : !llvm.ptr) private(@own %q -> %b : !llvm.ptr) {
    omp.wsloop schedule(dynamic = %k : i32, monotonic) nowait reduction(@sum %p -> %x : !llvm.ptr, @sum %q -> %y : !llvm.ptr) {
      omp.loop_nest (%i, %j) : index = (%n, %n) to (%n, %n) inclusive step (%n, %n) {
        omp.critical(@lock) {
          omp.terminator
        }
        omp.yield
      }
      omp.terminator
    }
    omp.simd if(%c) simdlen(4) {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        omp.yield
      }
      omp.terminator
    }
    omp.sections reduction(@sum -> %p : !llvm.ptr, byref @sum -> %q : !llvm.ptr) nowait {
      omp.section {
        omp.terminator
      }
      omp.terminator
    }
    omp.single nowait {
      omp.taskgroup task_reduction(@sum -> %p : !llvm.ptr) {
        omp.task if(%c) untied in_reduction(@sum -> %p : !llvm.ptr) depend(taskdependin -> %q : !llvm.ptr) {
          omp.atomic.read %p = %q memory_order(acquire) : !llvm.ptr, f32
          omp.atomic.write %p = %k hint(contended) : !llvm.ptr, i32
          omp.terminator
        }
        omp.taskloop grain_size(%k : i32) nogroup {
          omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
            omp.yield
          }
          omp.terminator
        }
        omp.terminator
      }
      omp.taskwait
      omp.terminator
    }
    omp.cancel cancellation_construct_type(parallel) if(%c)
    omp.terminator
  }
  omp.teams num_teams(to %k : i32) {
    omp.distribute dist_schedule_static chunk_size(%k : i32) {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        omp.yield
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}
