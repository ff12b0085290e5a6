// DEFINE: %{load} = --load-dialect=%t.ops --load-dialect=%root/examples/ml_program-additions.ops
// RUN: %dump-records %mlir-include/mlir/Dialect/MLProgram/IR/MLProgramOps.td | %tenure import --dialect=ml_program -o %t.ops 2> %t.summary
// RUN: FileCheck %s --check-prefix=SUMMARY < %t.summary
// RUN: %roundtrip %s %{load}
// RUN: tenure-opt %{load} %s --split-input-file | FileCheck %s
// RUN: tenure-opt %{load} %s --split-input-file --cse --buffer-deallocation-pipeline \
// RUN:   | mlir-opt-22 --split-input-file | FileCheck %s --check-prefix=PASSES

// SUMMARY: ml_program: 11 ops, 6 with custom syntax, 8 with declared effects
// SUMMARY: 2 with control flow in C++: func, subgraph

// CHECK: ml_program.global private mutable @step(0 : i32) : i32
// CHECK: ml_program.global public @seed(dense<1> : tensor<i64>) : tensor<i64>
// CHECK: "ml_program.global"() <{is_mutable, sym_name = "other", type = i32}>
ml_program.global private mutable @step(0 : i32) : i32
ml_program.global public @seed(dense<1> : tensor<i64>) : tensor<i64>
"ml_program.global"() <{is_mutable, sym_name = "other", type = i32}> : () -> ()

// CHECK-LABEL: func @set
// CHECK-NEXT: ml_program.global_store @step = %v : i32
func.func @set(%v: i32) {
  ml_program.global_store @step = %v : i32
  return
}

// An effect on a symbol is on that symbol alone, and is seen through a call.
// PASSES-LABEL: func @symbols
// PASSES-NEXT: %[[A:.*]] = ml_program.global_load @step
// PASSES-NEXT: ml_program.global_store @other
// PASSES-NEXT: call @set
// PASSES-NEXT: %[[C:.*]] = ml_program.global_load @step
// PASSES-NEXT: return %[[A]], %[[A]], %[[C]]
func.func @symbols(%v: i32) -> (i32, i32, i32) {
  %a = ml_program.global_load @step : i32
  ml_program.global_store @other = %v : i32
  %b = ml_program.global_load @step : i32
  call @set(%v) : (i32) -> ()
  %c = ml_program.global_load @step : i32
  return %a, %b, %c : i32, i32, i32
}

// -----

ml_program.global private mutable @cache : memref<4xf32>

// A buffer that is stored away is not freed, and may come back under another name.
// PASSES-LABEL: func @stored_buffer
// PASSES: ml_program.global_load @cache
// PASSES-NEXT: memref.load
// PASSES-NEXT: memref.store
// PASSES-NEXT: memref.load
// PASSES-NEXT: return
func.func @stored_buffer(%i: index, %x: f32) -> (f32, f32) {
  %m = memref.alloc() : memref<4xf32>
  ml_program.global_store @cache = %m : memref<4xf32>
  %same = ml_program.global_load @cache : memref<4xf32>
  %a = memref.load %m[%i] : memref<4xf32>
  memref.store %x, %same[%i] : memref<4xf32>
  %b = memref.load %m[%i] : memref<4xf32>
  return %a, %b : f32, f32
}

// -----

"ml_program.global"() <{is_mutable, sym_name = "step", type = i32}> : () -> ()

// GENERIC ONLY. In a graph region, a value may be used above its definition.
// CHECK-LABEL: sym_name = "graph"
// CHECK: %start = ml_program.token
// CHECK: ml_program.output %v : i32
"ml_program.subgraph"() <{sym_name = "graph", function_type = () -> i32}> ({
  %v, %done = "ml_program.global_load_graph"(%start) <{global = @step}> : (!ml_program.token) -> (i32, !ml_program.token)
  %start = ml_program.token
  ml_program.output %v : i32
}) : () -> ()
