// Removing buffers lowers the peak of a run.
// RUN: %run-checked %s --fold-buffers --reuse-buffers --eliminate-copies --symbol-dce \
// RUN:   --buffer-deallocation-pipeline
// RUN: %run-checked %s --buffer-deallocation-pipeline --fold-buffers --reuse-buffers \
// RUN:   --eliminate-copies --symbol-dce
// RUN: %run-checked %s --tenure-pipeline=max-alloc-size-in-bytes=0

// Both parts of a concat are computed in their places.
// AT-MOST: allocs=1 peak=8256 memref.copy=0 linalg.copy=0
!part = memref<512xi64>
!whole = memref<1024xi64>
!front = memref<512xi64, strided<[1]>>
!back = memref<512xi64, strided<[1], offset: 512>>
memref.global @input : !part = dense<3>
func.func @main() -> i64 {
  %x = memref.get_global @input : !part
  %sums = memref.alloc() : !part
  linalg.add ins(%x, %x : !part, !part) outs(%sums : !part)
  %squares = memref.alloc() : !part
  linalg.mul ins(%x, %x : !part, !part) outs(%squares : !part)
  %both = memref.alloc() : !whole
  %front = memref.subview %both[0] [512] [1] : !whole to !front
  memref.copy %sums, %front : !part to !front
  %back = memref.subview %both[512] [512] [1] : !whole to !back
  memref.copy %squares, %back : !part to !back
  %c511 = arith.constant 511 : index
  %c512 = arith.constant 512 : index
  %sum = memref.load %both[%c511] : !whole
  %square = memref.load %both[%c512] : !whole
  %result = arith.shli %sum, %square : i64
  return %result : i64
}

// -----

// A callee writes over an argument that its caller gives up, and returns it.
// AT-MOST: allocs=1 peak=4160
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
  %squares = call @square(%sums) : (!row) -> !row
  %c7 = arith.constant 7 : index
  %result = memref.load %squares[%c7] : !row
  return %result : i64
}

// -----

// A copy of a small slice stays, since reading its source would keep that alive beside the next.
// AT-MOST: peak=8400
!large = memref<1024xi64>
!small = memref<8xi64>
!slice = memref<8xi64, strided<[1]>>
memref.global @input : !large = dense<3>
func.func @main() -> i64 {
  %x = memref.get_global @input : !large
  %sums = memref.alloc() : !large
  linalg.add ins(%x, %x : !large, !large) outs(%sums : !large)
  %slice = memref.subview %sums[0] [8] [1] : !large to !slice
  %kept = memref.alloc() : !small
  memref.copy %slice, %kept : !slice to !small
  %squares = memref.alloc() : !large
  linalg.mul ins(%x, %x : !large, !large) outs(%squares : !large)
  %c7 = arith.constant 7 : index
  %sum = memref.load %kept[%c7] : !small
  %square = memref.load %squares[%c7] : !large
  %result = arith.shli %sum, %square : i64
  return %result : i64
}
