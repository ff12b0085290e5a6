// RUN: %roundtrip %s
// RUN: tenure-opt %s --split-input-file | not grep '"ml_program'
// RUN: %python %S/../versions/Inputs/same_ir.py %s

ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
ml_program.global private mutable @step(0 : i32) : i32
ml_program.global public mutable @unset : memref<4xf32> {my.note}
ml_program.global nested @weights(#ml_program.extern<tensor<4xf32>>) : tensor<?xf32>

ml_program.func private @declared(i32 {my.flag}) -> i32

ml_program.func @next(%by: i32) -> (i32, tensor<?xf32>) attributes {my.note} {
  %step = ml_program.global_load @step : i32
  %sum = arith.addi %step, %by : i32
  ml_program.global_store @step = %sum : i32
  cf.br ^done
^done:
  %weights = ml_program.global_load_const @weights : tensor<?xf32>
  ml_program.return %sum, %weights : i32, tensor<?xf32>
}

ml_program.subgraph private @elsewhere(i32) -> i32

// In a graph, a value may be used above its definition.
ml_program.subgraph @graph(%x: i32) -> i32 {
  %v, %read = ml_program.global_load_graph @step ordering(%start -> !ml_program.token) : i32
  %w, %free = ml_program.global_load_graph @step ordering(() -> !ml_program.token) : i32
  %done = ml_program.global_store_graph @step = %x ordering(%read, %free -> !ml_program.token) : i32
  %any = ml_program.global_store_graph @step = %w ordering(() -> !ml_program.token) : i32
  %start = ml_program.token
  ml_program.output %v : i32
}
