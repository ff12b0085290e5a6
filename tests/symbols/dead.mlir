// RUN: %run-checked %s --symbol-dce
// AT-MOST: func.func=3 memref.global=1

memref.global "private" @read_by_dead_code : memref<i64> = dense<1>
memref.global "private" @answer : memref<i64> = dense<42>

func.func private @even() {
  %g = memref.get_global @read_by_dead_code : memref<i64>
  call @odd() : () -> ()
  return
}

func.func private @odd() {
  call @even() : () -> ()
  return
}

func.func private @only_declared()

func.func private @by_address() -> i64 {
  %g = memref.get_global @answer : memref<i64>
  %v = memref.load %g[] : memref<i64>
  return %v : i64
}

func.func private @by_call() -> i64 {
  %f = func.constant @by_address : () -> i64
  %v = func.call_indirect %f() : () -> i64
  return %v : i64
}

func.func @main() -> i64 {
  %v = call @by_call() : () -> i64
  return %v : i64
}
