// Buffers that flow into one merge earn the budget only what that merge holds.
// RUN: %run-checked %s --plan-memory --buffer-deallocation-pipeline

// With frees alone two buffers of 8000 bytes are alive at most. An arena for %early, %first and
// %late would be held beside both of the loop's.
// AT-MOST: peak=16400
func.func private @filled(%x: i64) -> memref<1000xi64> {
  %new = memref.alloc() : memref<1000xi64>
  linalg.fill ins(%x : i64) outs(%new : memref<1000xi64>)
  return %new : memref<1000xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i64
  %early = memref.alloc() : memref<1000xi64>
  linalg.fill ins(%one : i64) outs(%early : memref<1000xi64>)
  %seed = memref.load %early[%c1] : memref<1000xi64>
  %first = memref.alloc() : memref<1000xi64>
  linalg.fill ins(%seed : i64) outs(%first : memref<1000xi64>)
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%state = %first) -> memref<1000xi64> {
    %x = memref.load %state[%i] : memref<1000xi64>
    %twice = arith.addi %x, %x : i64
    %scratch = func.call @filled(%twice) : (i64) -> memref<1000xi64>
    %next = func.call @filled(%x) : (i64) -> memref<1000xi64>
    memref.copy %scratch, %next : memref<1000xi64> to memref<1000xi64>
    scf.yield %next : memref<1000xi64>
  }
  %y = memref.load %last[%c1] : memref<1000xi64>
  %late = memref.alloc() : memref<1000xi64>
  linalg.fill ins(%y : i64) outs(%late : memref<1000xi64>)
  %result = memref.load %late[%c1] : memref<1000xi64>
  return %result : i64
}
