// The state: the random generator, the fuel spent, and the checksum.
memref.global "private" @state : memref<3xi64> = dense<[SEED, 0, 0]>
memref.global "private" constant @table : memref<8xi64> = dense<[3, 1, 4, 1, 5, 9, 2, 6]>
func.func private @step(%at: index, %by: i64, %add: i64) -> i64 {
  %state = memref.get_global @state : memref<3xi64>
  %old = memref.load %state[%at] : memref<3xi64>
  %scaled = arith.muli %old, %by : i64
  %new = arith.addi %scaled, %add : i64
  memref.store %new, %state[%at] : memref<3xi64>
  return %new : i64
}
// A number from 0 to 3.
func.func private @draw() -> index {
  %at = arith.constant 0 : index
  %by = arith.constant 6364136223846793005 : i64
  %add = arith.constant 1442695040888963407 : i64
  %shift = arith.constant 62 : i64
  %bits = func.call @step(%at, %by, %add) : (index, i64, i64) -> i64
  %top = arith.shrui %bits, %shift : i64
  %drawn = arith.index_cast %top : i64 to index
  return %drawn : index
}
func.func private @flip() -> i1 {
  %two = arith.constant 2 : index
  %drawn = func.call @draw() : () -> index
  %heads = arith.cmpi ult, %drawn, %two : index
  return %heads : i1
}
// A coin that stops coming up heads after a while, so that every loop ends.
func.func private @again() -> i1 {
  %at = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %most = arith.constant 400 : i64
  %spent = func.call @step(%at, %one, %one) : (index, i64, i64) -> i64
  %fuel = arith.cmpi ult, %spent, %most : i64
  %heads = func.call @flip() : () -> i1
  %go = arith.andi %fuel, %heads : i1
  return %go : i1
}
// Folds a value into the checksum, and returns the checksum.
func.func private @mix(%value: i64) -> i64 {
  %at = arith.constant 2 : index
  %by = arith.constant 1000003 : i64
  %sum = func.call @step(%at, %by, %value) : (index, i64, i64) -> i64
  return %sum : i64
}
