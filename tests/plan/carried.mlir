// A buffer that the next iteration still reads takes two places in turn. Loops take an even or an
// odd number of iterations, or none.
// RUN: %run-planned %s --plan-memory --buffer-deallocation-pipeline
// RUN: %run-planned %s --buffer-deallocation-pipeline --plan-memory

// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %first = memref.alloc(%m) : !d
  func.call @fill(%first) : (!d) -> ()
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !d {
    %new = memref.alloc(%m) : !d
    func.call @fill(%new) : (!d) -> ()
    func.call @read(%old) : (!d) -> ()
    scf.yield %new : !d
  }
  func.call @read(%last) : (!d) -> ()
  return
}

// -----

// %first reaches %old through another merge.
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %first = memref.alloc(%c64) : !d
  func.call @fill(%first) : (!d) -> ()
  %last:2 = scf.while (%i = %c0, %old = %first) : (index, !d) -> (index, !d) {
    %more = arith.cmpi ult, %i, %n : index
    scf.condition(%more) %i, %old : index, !d
  } do {
  ^bb0(%i: index, %old: !d):
    %new = memref.alloc(%c64) : !d
    func.call @fill(%new) : (!d) -> ()
    func.call @read(%old) : (!d) -> ()
    %next = arith.addi %i, %c1 : index
    scf.yield %next, %new : index, !d
  }
  func.call @read(%last#1) : (!d) -> ()
  return
}

// -----

// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %first = memref.alloc(%c64) : !d
  func.call @fill(%first) : (!d) -> ()
  cf.br ^head(%c0, %first : index, !d)
^head(%i: index, %old: !d):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %new = memref.alloc(%c64) : !d
  func.call @fill(%new) : (!d) -> ()
  func.call @read(%old) : (!d) -> ()
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %new : index, !d)
^exit:
  func.call @read(%old) : (!d) -> ()
  return
}

// -----

// Both loops carry it, so the turns must go on from one run of the inner loop to the next.
// %first reaches %old through another merge.
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %first = memref.alloc(%c64) : !d
  func.call @fill(%first) : (!d) -> ()
  %last = scf.for %i = %c0 to %m step %c16 iter_args(%outer = %first) -> !d {
    %inner = scf.for %k = %c0 to %n step %c1 iter_args(%old = %outer) -> !d {
      %new = memref.alloc(%c64) : !d
      func.call @fill(%new) : (!d) -> ()
      func.call @read(%old) : (!d) -> ()
      scf.yield %new : !d
    }
    scf.yield %inner : !d
  }
  func.call @read(%last) : (!d) -> ()
  return
}

// -----

// Each is read two iterations later, so two places are too few.
// SAYS: any later iteration may still use it
func.func private @test(%c: i1, %n: index, %m: index) {
  %a = memref.alloc(%c64) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c64) : !d
  func.call @fill(%b) : (!d) -> ()
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%older = %a, %old = %b) -> (!d, !d) {
    %new = memref.alloc(%c64) : !d
    func.call @fill(%new) : (!d) -> ()
    func.call @read(%older) : (!d) -> ()
    scf.yield %old, %new : !d, !d
  }
  func.call @read(%last#0) : (!d) -> ()
  func.call @read(%last#1) : (!d) -> ()
  return
}

// -----

// One may be kept for any number of iterations.
// SAYS: any later iteration may still use it
func.func private @test(%c: i1, %n: index, %m: index) {
  %first = memref.alloc(%c64) : !d
  func.call @fill(%first) : (!d) -> ()
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !d {
    %new = memref.alloc(%c64) : !d
    func.call @fill(%new) : (!d) -> ()
    func.call @read(%old) : (!d) -> ()
    %rest = arith.remui %i, %c5 : index
    %replaces = arith.cmpi eq, %rest, %c0 : index
    %best = arith.select %replaces, %new, %old : !d
    scf.yield %best : !d
  }
  func.call @read(%last) : (!d) -> ()
  return
}
