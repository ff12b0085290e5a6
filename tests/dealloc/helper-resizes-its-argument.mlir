// A function only borrows its argument, even where it resizes it, unless a caller needs the free.
// RUN: %run-checked %s
// RUN: %run-checked %s --tenure-pipeline

!list = memref<?xi64>
func.func private @grow(%list: !list, %n: index) -> !list {
  %grown = memref.realloc %list(%n) : !list to !list
  return %grown : !list
}
func.func private @put(%list: !list, %i: index) -> !list {
  %c0 = arith.constant 0 : index
  %room = memref.dim %list, %c0 : !list
  %full = arith.cmpi uge, %i, %room : index
  %roomy = scf.if %full -> !list {
    %more = arith.addi %room, %room : index
    %grown = func.call @grow(%list, %more) : (!list, index) -> !list
    scf.yield %grown : !list
  } else {
    scf.yield %list : !list
  }
  %x = arith.index_cast %i : index to i64
  memref.store %x, %roomy[%i] : !list
  return %roomy : !list
}
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %empty = memref.alloc(%c2) : !list
  %list = affine.for %i = 0 to 20 iter_args(%old = %empty) -> !list {
    %new = func.call @put(%old, %i) : (!list, index) -> !list
    affine.yield %new : !list
  }
  %x = memref.load %list[%c2] : !list
  return %x : i64
}

// -----

// Nothing but the resize frees the old buffer here.
!list = memref<?xi64>
func.func private @grow(%list: !list, %n: index) -> !list {
  %grown = memref.realloc %list(%n) : !list to !list
  return %grown : !list
}
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %k = arith.constant 5 : i64
  %old = memref.alloc(%c1) {bufferization.manual_deallocation} : !list
  affine.store %k, %old[0] : !list
  %new = call @grow(%old, %c9) : (!list, index) -> !list
  %x = affine.load %new[0] : !list
  memref.dealloc %new {bufferization.manual_deallocation} : !list
  return %x : i64
}
