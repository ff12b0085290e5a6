// A size that varies in its loop is planned at its bound, so no iteration allocates.
// RUN: %run-planned %s --plan-memory --buffer-deallocation-pipeline

// SAYS: an arena of 256 bytes, aligned to 16, holds 2 buffers
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  scf.for %i = %c0 to %n step %c16 {
    %tile = affine.min affine_map<(i)[n] -> (16, n - i)>(%i)[%n]
    %a = memref.alloc(%tile) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%tile) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  return
}

// -----

// SAYS: an arena of 256 bytes, aligned to 16, holds 2 buffers
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  scf.for %i = %c0 to %n step %c1 {
    %rest = arith.remui %i, %c17 : index
    %a = memref.alloc(%rest) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%rest) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  return
}

// -----

// The last iteration needs the most.
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  scf.for %i = %c0 to %n step %c1 {
    %seen = arith.addi %i, %c1 : index
    %a = memref.alloc(%seen) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%seen) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  return
}

// -----

// The first does.
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  scf.for %i = %c0 to %n step %c1 {
    %left = arith.subi %n, %i : index
    %a = memref.alloc(%left) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%left) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  return
}

// -----

// A limit of 8 MiB is far from any run's size, and is not taken.
func.func private @test(%c: i1, %n: index, %m: index) {
  scf.for %i = %c0 to %n step %c16 {
    %size = affine.min affine_map<(i)[n] -> (1048576, n - i)>(%i)[%n]
    %a = memref.alloc(%size) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%size) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  return
}

// -----

// One grows as the other shrinks, so both bounds together would double the peak.
func.func private @test(%c: i1, %n: index, %m: index) {
  scf.for %i = %c0 to %n step %c1 {
    %left = arith.subi %n, %i : index
    %a = memref.alloc(%i) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%left) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  return
}

