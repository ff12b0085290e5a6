// A program for the file that 'tenure import' makes for ml_program, with ml_program-additions.ops.
// The store is to another global, so --cse merges the two loads.
ml_program.global private mutable @step(0 : i32) : i32
ml_program.global private mutable @last(0 : i32) : i32

func.func @record() -> i32 {
  %step = ml_program.global_load @step : i32
  ml_program.global_store @last = %step : i32
  %again = ml_program.global_load @step : i32
  return %again : i32
}
