// Each peak is that of a run on the checked heap, with no frees and with each tool's.
// RUN: %run-reported %s
// RUN: %run-reported %s --buffer-deallocation-pipeline
// RUN: %run-reported %s --plan-memory --buffer-deallocation-pipeline

// A callee's peak counts at the call, and its result from there on.
// TIGHT
func.func private @make(%x: i64) -> memref<8xi64> {
  %c0 = arith.constant 0 : index
  %scratch = memref.alloc() : memref<100xi64>
  linalg.fill ins(%x : i64) outs(%scratch : memref<100xi64>)
  %y = memref.load %scratch[%c0] : memref<100xi64>
  %made = memref.alloc() : memref<8xi64>
  linalg.fill ins(%y : i64) outs(%made : memref<8xi64>)
  return %made : memref<8xi64>
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i64
  %a = call @make(%one) : (i64) -> memref<8xi64>
  %b = call @make(%one) : (i64) -> memref<8xi64>
  memref.copy %a, %b : memref<8xi64> to memref<8xi64>
  %sum = memref.load %b[%c0] : memref<8xi64>
  return %sum : i64
}

// -----

// The arms do not add up, and what the merge holds is freed under a flag.
// TIGHT
memref.global "private" @flag : memref<i1> = dense<true>
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i64
  %at = memref.get_global @flag : memref<i1>
  %flag = memref.load %at[] : memref<i1>
  %slot = memref.alloca() : memref<4xi64>
  %any = scf.if %flag -> memref<?xi64> {
    %large = memref.alloc() : memref<64xi64>
    %cast = memref.cast %large : memref<64xi64> to memref<?xi64>
    scf.yield %cast : memref<?xi64>
  } else {
    %small = memref.alloc() : memref<32xi64>
    linalg.fill ins(%one : i64) outs(%small : memref<32xi64>)
    %cast = memref.cast %slot : memref<4xi64> to memref<?xi64>
    scf.yield %cast : memref<?xi64>
  }
  linalg.fill ins(%one : i64) outs(%any : memref<?xi64>)
  %x = memref.load %any[%c0] : memref<?xi64>
  %last = memref.alloc() : memref<16xi64>
  memref.store %x, %last[%c0] : memref<16xi64>
  %sum = memref.load %last[%c0] : memref<16xi64>
  return %sum : i64
}

// -----

// A loop holds the last trip's buffer beside its own. With no frees, it holds every trip's.
// TIGHT
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i64
  %first = memref.alloc() : memref<16xi64>
  linalg.fill ins(%one : i64) outs(%first : memref<16xi64>)
  %last = scf.for %i = %c0 to %c5 step %c1 iter_args(%old = %first) -> memref<16xi64> {
    %new = memref.alloc() : memref<16xi64>
    memref.copy %old, %new : memref<16xi64> to memref<16xi64>
    scf.yield %new : memref<16xi64>
  }
  %sum = memref.load %last[%c0] : memref<16xi64>
  return %sum : i64
}
