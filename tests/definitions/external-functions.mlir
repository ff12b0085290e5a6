// RUN: %run-checked %s --lower=%S/Inputs/functions.sed --load-dialect=%S/Inputs/functions.ops \
// RUN:   --buffer-deallocation-pipeline

!tail = memref<2xi64, strided<[1], offset: 2>>
memref.global "private" @g : memref<4xi64> = dense<[1, 2, 3, 4]>
func.func private @make() -> memref<4xi64>
func.func private @tail(memref<4xi64>) -> !tail
func.func private @destroy(memref<4xi64>)
func.func private @table() -> memref<4xi64>

func.func private @made_tail(%x: i64) -> !tail {
  %c3 = arith.constant 3 : index
  %m = call @make() : () -> memref<4xi64>
  memref.store %x, %m[%c3] : memref<4xi64>
  %t = call @tail(%m) : (memref<4xi64>) -> !tail
  return %t : !tail
}

func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i64
  %t = call @made_tail(%seven) : (i64) -> !tail
  %gone = memref.alloc() : memref<4xi64>
  call @destroy(%gone) : (memref<4xi64>) -> ()
  %g = call @table() : () -> memref<4xi64>
  %u = call @tail(%g) : (memref<4xi64>) -> !tail
  %pointer = func.constant @table : () -> memref<4xi64>
  %h = func.call_indirect %pointer() : () -> memref<4xi64>
  %x = memref.load %t[%c1] : !tail
  %y = memref.load %u[%c1] : !tail
  %z = memref.load %h[%c1] : memref<4xi64>
  %xy = arith.muli %x, %y : i64
  %sum = arith.addi %xy, %z : i64
  return %sum : i64
}
