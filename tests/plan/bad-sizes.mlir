// A size may be negative, huge or poison on a path that does not allocate it. To ask for it there
// would exhaust the heap, or raise the peak.
// RUN: %run-planned %s --plan-memory --buffer-deallocation-pipeline
// RUN: %run-planned %s --tenure-pipeline

// Negative unless the branch is taken.
func.func private @test(%c: i1, %n: index, %m: index) {
  %less = arith.subi %n, %c20 : index
  %enough = arith.cmpi sgt, %n, %c20 : index
  %kept = memref.alloc(%n) : !d
  func.call @fill(%kept) : (!d) -> ()
  scf.if %enough {
    %a = memref.alloc(%less) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%less) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  func.call @read(%kept) : (!d) -> ()
  return
}

// -----

// Negative unless the loop runs. The arena still leaves the loop.
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %less = arith.subi %n, %c20 : index
  scf.for %i = %c20 to %n step %c1 {
    %a = memref.alloc(%less) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%less) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  return
}

// -----

// Huge or poison unless the branch is taken, and a huge constant in a branch that never is.
func.func private @test(%c: i1, %n: index, %m: index) {
  %poison = ub.poison : index
  %huge = arith.select %c, %n, %c1099511627776 : index
  %undefined = arith.select %c, %m, %poison : index
  %never = arith.cmpi eq, %n, %c1000 : index
  %kept = memref.alloc(%n) : !d
  func.call @fill(%kept) : (!d) -> ()
  scf.if %c {
    %a = memref.alloc(%huge) : !d
    func.call @fill(%a) : (!d) -> ()
    %b = memref.alloc(%undefined) : !d
    func.call @fill(%b) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
    func.call @read(%b) : (!d) -> ()
  }
  scf.if %never {
    %vast = memref.alloc(%c1099511627776) : !d
    func.call @fill(%vast) : (!d) -> ()
    func.call @read(%vast) : (!d) -> ()
  }
  func.call @read(%kept) : (!d) -> ()
  return
}

// -----

// The inner loop would run, with a huge size, just where the outer one does not.
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %none = arith.cmpi eq, %m, %c0 : index
  %size = arith.select %none, %c1099511627776, %n : index
  scf.for %i = %c0 to %m step %c16 {
    scf.for %k = %c0 to %n step %c16 {
      %a = memref.alloc(%size) : !d
      func.call @fill(%a) : (!d) -> ()
      %b = memref.alloc(%size) : !d
      func.call @fill(%b) : (!d) -> ()
      func.call @read(%a) : (!d) -> ()
      func.call @read(%b) : (!d) -> ()
    }
  }
  return
}
