// A buffer that is written whole again lends out its bytes meanwhile.
// RUN: %run-planned %s --plan-memory --buffer-deallocation-pipeline

// AT-MOST: allocs=8 peak=4112
func.func private @test(%c: i1, %n: index, %m: index) {
  %seven = arith.constant 7 : i64
  %work = memref.alloc(%c512) : !d
  func.call @fill(%work) : (!d) -> ()
  func.call @read(%work) : (!d) -> ()
  %between = memref.alloc(%c512) : !d
  func.call @fill(%between) : (!d) -> ()
  func.call @read(%between) : (!d) -> ()
  linalg.fill ins(%seven : i64) outs(%work : !d)
  func.call @read(%work) : (!d) -> ()
  return
}

// -----

// A write on one path, or of one half, leaves the old contents to be read.
// SAYS: an arena of 8192 bytes
func.func private @test(%c: i1, %n: index, %m: index) {
  %seven = arith.constant 7 : i64
  %work = memref.alloc(%c512) : !d
  func.call @fill(%work) : (!d) -> ()
  %between = memref.alloc(%c512) : !d
  func.call @fill(%between) : (!d) -> ()
  func.call @read(%between) : (!d) -> ()
  scf.if %c {
    linalg.fill ins(%seven : i64) outs(%work : !d)
  }
  %half = memref.subview %work[0] [256] [1] : !d to memref<256xi64, strided<[1]>>
  linalg.fill ins(%seven : i64) outs(%half : memref<256xi64, strided<[1]>>)
  func.call @read(%work) : (!d) -> ()
  return
}
