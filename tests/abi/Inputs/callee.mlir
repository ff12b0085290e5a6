// Each result holds the number 5, or what the argument holds.
memref.global "private" constant @five : memref<i64> = dense<5>

func.func @argument(%m: memref<i64>) -> memref<i64> attributes {llvm.emit_c_interface} {
  return %m : memref<i64>
}

func.func @global() -> memref<i64> attributes {llvm.emit_c_interface} {
  %five = memref.get_global @five : memref<i64>
  return %five : memref<i64>
}

func.func @fresh() -> memref<i64> attributes {llvm.emit_c_interface} {
  %five = arith.constant 5 : i64
  %new = memref.alloc() : memref<i64>
  memref.store %five, %new[] : memref<i64>
  return %new : memref<i64>
}

func.func @twice() -> (memref<i64>, memref<i64>) attributes {llvm.emit_c_interface} {
  %new = call @fresh() : () -> memref<i64>
  return %new, %new : memref<i64>, memref<i64>
}

func.func @either(%c: i1, %m: memref<i64>) -> memref<i64> {
  %r = scf.if %c -> memref<i64> {
    %new = func.call @fresh() : () -> memref<i64>
    scf.yield %new : memref<i64>
  } else {
    scf.yield %m : memref<i64>
  }
  return %r : memref<i64>
}
