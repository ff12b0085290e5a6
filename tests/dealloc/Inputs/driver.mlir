// Goes before a test's functions. Calls its @test with both conditions and the counts 0 to 3, and
// returns a checksum of all that was read.
!m = memref<2xi64>
memref.global "private" @checksum : memref<i64> = dense<1>
memref.global "private" @table : !m = dense<[3, 4]>
func.func private @mix(%value: i64) -> i64 {
  %by = arith.constant 1000003 : i64
  %checksum = memref.get_global @checksum : memref<i64>
  %old = memref.load %checksum[] : memref<i64>
  %scaled = arith.muli %old, %by : i64
  %new = arith.addi %scaled, %value : i64
  memref.store %new, %checksum[] : memref<i64>
  return %new : i64
}
func.func private @fill(%m: !m) {
  %tag = arith.constant 7 : i64
  affine.for %i = 0 to 2 {
    %value = func.call @mix(%tag) : (i64) -> i64
    affine.store %value, %m[%i] : !m
  }
  return
}
func.func private @read(%m: !m) {
  affine.for %i = 0 to 2 {
    %value = affine.load %m[%i] : !m
    func.call @mix(%value) : (i64) -> i64
  }
  return
}
// Reads and then writes, so that the checksum tells a buffer from a copy. The instrumented heap
// gives every new buffer the same contents.
func.func private @use(%m: !m) {
  call @read(%m) : (!m) -> ()
  call @fill(%m) : (!m) -> ()
  return
}
func.func @main() -> i64 {
  affine.for %n = 0 to 4 {
    affine.for %bit = 0 to 2 {
      %c = arith.index_cast %bit : index to i1
      func.call @test(%c, %n) : (i1, index) -> ()
    }
  }
  %zero = arith.constant 0 : i64
  %checksum = call @mix(%zero) : (i64) -> i64
  return %checksum : i64
}
