// A callee writes over an argument that its callers give up, also when they free it.
// RUN: %run-checked %s --reuse-buffers --symbol-dce
// RUN: %run-checked %s --reuse-buffers --symbol-dce --buffer-deallocation-pipeline
// RUN: %run-checked %s --reuse-buffers --tenure-pipeline

// The result of one call is given up to the next.
// AT-MOST: allocs=1 leaks=0
!row = memref<512xi64>
memref.global @input : !row = dense<3>
func.func private @square(%x: !row) -> !row {
  %squares = memref.alloc() : !row
  linalg.mul ins(%x, %x : !row, !row) outs(%squares : !row)
  return %squares : !row
}
func.func @main() -> i64 {
  %x = memref.get_global @input : !row
  %sums = memref.alloc() : !row
  linalg.add ins(%x, %x : !row, !row) outs(%sums : !row)
  %once = call @square(%sums) : (!row) -> !row
  memref.dealloc %sums : !row
  %twice = call @square(%once) : (!row) -> !row
  %c7 = arith.constant 7 : index
  %result = memref.load %twice[%c7] : !row
  memref.dealloc %once : !row
  memref.dealloc %twice : !row
  return %result : i64
}

// -----

// The argument is passed on, and the function in the middle frees what it gets back.
// AT-MOST: allocs=1 leaks=0
!row = memref<512xi64>
memref.global @input : !row = dense<3>
func.func private @square(%x: !row) -> !row {
  %squares = memref.alloc() : !row
  linalg.mul ins(%x, %x : !row, !row) outs(%squares : !row)
  return %squares : !row
}
func.func private @middle(%x: !row) -> i64 {
  %doubled = memref.alloc() : !row
  linalg.add ins(%x, %x : !row, !row) outs(%doubled : !row)
  %squares = call @square(%doubled) : (!row) -> !row
  memref.dealloc %doubled : !row
  %c7 = arith.constant 7 : index
  %result = memref.load %squares[%c7] : !row
  memref.dealloc %squares : !row
  return %result : i64
}
func.func @main() -> i64 {
  %x = memref.get_global @input : !row
  %sums = memref.alloc() : !row
  linalg.add ins(%x, %x : !row, !row) outs(%sums : !row)
  %result = call @middle(%sums) : (!row) -> i64
  memref.dealloc %sums : !row
  return %result : i64
}

// -----

// Of two arguments that are written over, only the one that is returned loses its free.
// AT-MOST: allocs=2 leaks=0
!row = memref<512xi64>
memref.global @input : !row = dense<3>
func.func private @both(%x: !row, %y: !row) -> (!row, i64) {
  %doubled = memref.alloc() : !row
  linalg.add ins(%x, %x : !row, !row) outs(%doubled : !row)
  %squares = memref.alloc() : !row
  linalg.mul ins(%y, %y : !row, !row) outs(%squares : !row)
  %c7 = arith.constant 7 : index
  %one = memref.load %doubled[%c7] : !row
  memref.dealloc %doubled : !row
  return %squares, %one : !row, i64
}
func.func @main() -> i64 {
  %x = memref.get_global @input : !row
  %sums = memref.alloc() : !row
  linalg.add ins(%x, %x : !row, !row) outs(%sums : !row)
  %products = memref.alloc() : !row
  linalg.mul ins(%x, %x : !row, !row) outs(%products : !row)
  %squares, %one = call @both(%sums, %products) : (!row, !row) -> (!row, i64)
  memref.dealloc %sums : !row
  memref.dealloc %products : !row
  %c7 = arith.constant 7 : index
  %other = memref.load %squares[%c7] : !row
  memref.dealloc %squares : !row
  %result = arith.shli %other, %one : i64
  return %result : i64
}
