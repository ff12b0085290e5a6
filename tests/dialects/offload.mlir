// OpenACC's ops, and some of OpenMP's, have only the generic form. They pass through every pass.
// RUN: mlir-opt-22 %s --mlir-print-op-generic -o %t
// RUN: mlir-opt-22 %t -o %t.expected
// RUN: tenure-opt %t | mlir-opt-22 | diff - %t.expected
// RUN: tenure-opt %t --mem2reg --canonicalize --cse --tenure-pipeline | mlir-opt-22 | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: not tenure-opt %s 2>&1 | FileCheck %s --check-prefix=CUSTOM
// CUSTOM: error: {{.*}}'omp.map.info'{{.*}} generic

func.func @target(%p: !llvm.ptr, %n: i32) {
  %mapped = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
  omp.target_data map_entries(%mapped : !llvm.ptr) {
    omp.target nowait map_entries(%mapped -> %inner : !llvm.ptr) {
      %one = arith.constant 1 : i32
      llvm.store %one, %inner : i32, !llvm.ptr
      omp.terminator
    }
    omp.taskwait
    omp.terminator
  }
  %loop = omp.new_cli
  omp.canonical_loop(%loop) %i : i32 in range(%n) {
    omp.terminator
  }
  omp.unroll_heuristic(%loop)
  return
}

acc.private.recipe @own : memref<f32> init {
^bb0(%old: memref<f32>):
  %new = memref.alloca() : memref<f32>
  acc.yield %new : memref<f32>
}

// What is mapped is left to the program.
// CHECK-LABEL: func @data
// CHECK: memref.alloc()
// CHECK: acc.atomic.update
// CHECK: acc.copyout
func.func @data(%x: f32, %n: index, %queue: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<f32>
  %bounds = acc.bounds lowerbound(%c0 : index) upperbound(%n : index)
  %in = acc.copyin varPtr(%m : memref<f32>) -> memref<f32> {dataClause = #acc<data_clause acc_copy>}
  acc.data dataOperands(%in : memref<f32>) {
    acc.parallel async(%queue : i32) dataOperands(%in : memref<f32>) {
      acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
        acc.atomic.update %in : memref<f32> {
        ^bb0(%old: f32):
          %new = arith.addf %old, %x : f32
          acc.yield %new : f32
        }
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    }
    acc.wait(%queue : i32)
    acc.terminator
  }
  acc.copyout accPtr(%in : memref<f32>) to varPtr(%m : memref<f32>) {dataClause = #acc<data_clause acc_copy>}
  return
}
