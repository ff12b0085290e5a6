// AT-MOST: allocs=1 leaks=0
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  accel.for %i = %c0 to %c8 step %c1 {
    %staged = accel.alloc in "near" () : memref<8xi64>
    %word = arith.index_cast %i : index to i64
    accel.store %word, %staged[%i] : memref<8xi64>
    %back = accel.load %staged[%i] : memref<8xi64>
    accel.push %back
    accel.free %staged in "near" : memref<8xi64>
  }
  %status = accel.status
  return %status : i64
}
