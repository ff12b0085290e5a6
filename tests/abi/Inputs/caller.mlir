// Returns what each result of callee.mlir holds, as one decimal digit: 7555557.
func.func private @argument(memref<i64>) -> memref<i64>
func.func private @global() -> memref<i64>
func.func private @fresh() -> memref<i64>
func.func private @twice() -> (memref<i64>, memref<i64>)
func.func private @either(i1, memref<i64>) -> memref<i64>

func.func private @append(%digits: i64, %m: memref<i64>) -> i64 {
  %ten = arith.constant 10 : i64
  %digit = memref.load %m[] : memref<i64>
  %shifted = arith.muli %digits, %ten : i64
  %sum = arith.addi %shifted, %digit : i64
  return %sum : i64
}

func.func @main() -> i64 {
  %true = arith.constant true
  %false = arith.constant false
  %seven = arith.constant 7 : i64
  %mine = memref.alloc() : memref<i64>
  memref.store %seven, %mine[] : memref<i64>
  %argument = call @argument(%mine) : (memref<i64>) -> memref<i64>
  %global = call @global() : () -> memref<i64>
  %fresh = call @fresh() : () -> memref<i64>
  %first, %second = call @twice() : () -> (memref<i64>, memref<i64>)
  %new = call @either(%true, %mine) : (i1, memref<i64>) -> memref<i64>
  %old = call @either(%false, %mine) : (i1, memref<i64>) -> memref<i64>
  %1 = memref.load %argument[] : memref<i64>
  %2 = call @append(%1, %global) : (i64, memref<i64>) -> i64
  %3 = call @append(%2, %fresh) : (i64, memref<i64>) -> i64
  %4 = call @append(%3, %first) : (i64, memref<i64>) -> i64
  %5 = call @append(%4, %second) : (i64, memref<i64>) -> i64
  %6 = call @append(%5, %new) : (i64, memref<i64>) -> i64
  %7 = call @append(%6, %old) : (i64, memref<i64>) -> i64
  return %7 : i64
}
