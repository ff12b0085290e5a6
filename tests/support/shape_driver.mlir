// Goes before a case. Calls its @test 8 times: with both conditions, and four pairs of sizes.
!d = memref<?xi64>
!bytes = memref<?xi8>
memref.global "private" @checksum : memref<i64> = dense<1>
memref.global @sizes : memref<4x2xindex> = dense<[[64, 64], [3, 50], [0, 7], [33, 0]]>
func.func private @mix(%value: i64) -> i64 {
  %by = arith.constant 1000003 : i64
  %checksum = memref.get_global @checksum : memref<i64>
  %old = memref.load %checksum[] : memref<i64>
  %scaled = arith.muli %old, %by : i64
  %new = arith.addi %scaled, %value : i64
  memref.store %new, %checksum[] : memref<i64>
  return %new : i64
}
func.func private @fill(%m: !d) {
  %size = memref.dim %m, %c0 : !d
  scf.for %i = %c0 to %size step %c1 {
    %tag = arith.index_cast %i : index to i64
    %value = func.call @mix(%tag) : (i64) -> i64
    memref.store %value, %m[%i] : !d
  }
  return
}
func.func private @read(%m: !d) {
  %size = memref.dim %m, %c0 : !d
  scf.for %i = %c0 to %size step %c1 {
    %value = memref.load %m[%i] : !d
    func.call @mix(%value) : (i64) -> i64
  }
  return
}
func.func private @fill_bytes(%m: !bytes) {
  %tag = arith.constant 7 : i64
  %value = call @mix(%tag) : (i64) -> i64
  %byte = arith.trunci %value : i64 to i8
  linalg.fill ins(%byte : i8) outs(%m : !bytes)
  return
}
func.func private @read_bytes(%m: !bytes) {
  %size = memref.dim %m, %c0 : !bytes
  scf.for %i = %c0 to %size step %c1 {
    %byte = memref.load %m[%i] : !bytes
    %value = arith.extui %byte : i8 to i64
    func.call @mix(%value) : (i64) -> i64
  }
  return
}
// Mixes in the address modulo %alignment. It only compares the address, which would else escape.
func.func private @read_alignment(%m: !d, %alignment: index) {
  %top = arith.constant 0x2000000000000000 : index
  %address = memref.extract_aligned_pointer_as_index %m : !d -> index
  %found = scf.for %i = %c0 to %c62 step %c1 iter_args(%low = %c0) -> index {
    %bit = arith.shrui %top, %i : index
    %guess = arith.ori %low, %bit : index
    %fits = arith.cmpi ule, %guess, %address : index
    %next = arith.select %fits, %guess, %low : index
    scf.yield %next : index
  }
  %rest = arith.remui %found, %alignment : index
  %value = arith.index_cast %rest : index to i64
  call @mix(%value) : (i64) -> i64
  return
}
func.func @main() -> i64 {
  %sizes = memref.get_global @sizes : memref<4x2xindex>
  affine.for %row = 0 to 4 {
    affine.for %bit = 0 to 2 {
      %c = arith.index_cast %bit : index to i1
      %n = memref.load %sizes[%row, %c0] : memref<4x2xindex>
      %m = memref.load %sizes[%row, %c1] : memref<4x2xindex>
      func.call @test(%c, %n, %m) : (i1, index, index) -> ()
    }
  }
  %zero = arith.constant 0 : i64
  %checksum = call @mix(%zero) : (i64) -> i64
  return %checksum : i64
}
