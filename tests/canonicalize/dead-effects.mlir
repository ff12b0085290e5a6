// Unread buffers and harmless calls go, with the loops and carried values that only served them.
// RUN: %run-checked %s --canonicalize
// AT-MOST: allocs=1 func.call=1 scf.for=0 memref.store=2

func.func private @square(%x: i64) -> i64 {
  %r = arith.muli %x, %x : i64
  return %r : i64
}

func.func private @bump(%cell: memref<i64>) -> i64 {
  %old = memref.load %cell[] : memref<i64>
  %new = arith.addi %old, %old : i64
  memref.store %new, %cell[] : memref<i64>
  return %old : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %three = arith.constant 3 : i64
  %cell = memref.alloc() : memref<i64>
  memref.store %three, %cell[] : memref<i64>
  %unread = memref.alloc() : memref<4xi64>
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%m = %unread, %x = %three) -> (memref<4xi64>, i64) {
    %next = func.call @square(%x) : (i64) -> i64
    memref.store %next, %m[%i] : memref<4xi64>
    scf.yield %m, %next : memref<4xi64>, i64
  }
  memref.dealloc %r#0 : memref<4xi64>
  %unused = call @bump(%cell) : (memref<i64>) -> i64
  %v = memref.load %cell[] : memref<i64>
  memref.dealloc %cell : memref<i64>
  return %v : i64
}
