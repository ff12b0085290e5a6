// RUN: %run-checked %s

// The two results are never one buffer, which shows only once each side of the condition is known.
!m = memref<4xi64>
func.func private @read(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %x = memref.load %m[%c0] : !m
  %twice = arith.addi %sum, %sum : i64
  %next = arith.addi %twice, %x : i64
  return %next : i64
}
func.func @swap(%outer: i1, %n: i64) -> i64 {
  %k1 = arith.constant 1 : i64
  %a = memref.alloc() : !m
  linalg.fill ins(%k1 : i64) outs(%a : !m)
  %b = memref.alloc() : !m
  linalg.fill ins(%n : i64) outs(%b : !m)
  %first, %second = scf.if %outer -> (!m, !m) {
    %inner = arith.cmpi eq, %n, %k1 : i64
    %x = arith.select %inner, %b, %a : !m
    %y = arith.select %inner, %a, %b : !m
    scf.yield %x, %y : !m, !m
  } else {
    scf.yield %a, %b : !m, !m
  }
  %0 = call @read(%k1, %b) : (i64, !m) -> i64
  %1 = call @read(%0, %a) : (i64, !m) -> i64
  %2 = call @read(%1, %first) : (i64, !m) -> i64
  %3 = call @read(%2, %second) : (i64, !m) -> i64
  return %3 : i64
}
func.func @main() -> i64 {
  %true = arith.constant true
  %false = arith.constant false
  %k1 = arith.constant 1 : i64
  %0 = call @swap(%true, %k1) : (i1, i64) -> i64
  %1 = call @swap(%true, %0) : (i1, i64) -> i64
  %2 = call @swap(%false, %1) : (i1, i64) -> i64
  return %2 : i64
}
