// A program for the dialect in accel.ops. It frees nothing, and repeats work:
//
//   tenure-opt --load-dialect=examples/accel.ops examples/accel.mlir \
//     --loop-invariant-code-motion --cse --buffer-deallocation-pipeline

// Sends each of four weights, times a gain, to the device.
func.func private @send(%weights: memref<8xi64>, %gain: memref<1xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %staged = accel.alloc in "near" () : memref<8xi64>
  accel.copy %weights, %staged : memref<8xi64> to memref<8xi64>
  accel.for %i = %c0 to %c4 step %c1 {
    // A push writes no memory, so the window and the gain are the same on every trip.
    %half = accel.window %staged[%c4] : memref<8xi64> to memref<4xi64, strided<[1], offset: ?>>
    %factor = accel.load %gain[%c0] : memref<1xi64>
    %weight = accel.load %half[%i] : memref<4xi64, strided<[1], offset: ?>>
    %word = arith.muli %weight, %factor : i64
    accel.push %word
  }
  // Only a push changes the status.
  %before = accel.status
  accel.store %before, %gain[%c0] : memref<1xi64>
  %again = accel.status
  accel.push %again
  %after = accel.status
  %stored = accel.load %gain[%c0] : memref<1xi64>
  %sum = arith.addi %stored, %after : i64
  return %sum : i64
}

// Doubles a number on each trip, in a new buffer. The first comes from the caller.
func.func private @double(%first: memref<1xi64>, %trips: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = accel.for %i = %c0 to %trips step %c1 iter_args(%old = %first) -> (memref<1xi64>) {
    %new = accel.alloc in "far" () : memref<1xi64>
    %x = accel.load %old[%c0] : memref<1xi64>
    %twice = arith.addi %x, %x : i64
    accel.store %twice, %new[%c0] : memref<1xi64>
    accel.yield %new : memref<1xi64>
  }
  %result = accel.load %last[%c0] : memref<1xi64>
  return %result : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %three = arith.constant 3 : i64
  %weights = memref.alloc() : memref<8xi64>
  accel.for %i = %c0 to %c8 step %c1 {
    %weight = arith.index_cast %i : index to i64
    memref.store %weight, %weights[%i] : memref<8xi64>
  }
  %gain = accel.alloc () : memref<1xi64>
  memref.store %three, %gain[%c0] : memref<1xi64>
  %sent = func.call @send(%weights, %gain) : (memref<8xi64>, memref<1xi64>) -> i64
  %doubled = func.call @double(%gain, %c8) : (memref<1xi64>, index) -> i64
  %kept = func.call @double(%gain, %c0) : (memref<1xi64>, index) -> i64
  %most = arith.addi %sent, %doubled : i64
  %sum = arith.addi %most, %kept : i64
  return %sum : i64
}
