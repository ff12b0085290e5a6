// One arena for the whole function would raise each of these peaks.
// RUN: %run-planned %s --plan-memory --buffer-deallocation-pipeline
// RUN: %run-planned %s --tenure-pipeline

// The result is made after the peak, while the last temporary is alive.
func.func @produce() -> !d {
  %a = memref.alloc(%c1024) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c1024) : !d
  func.call @fill(%b) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  %small = memref.alloc(%c256) : !d
  func.call @fill(%small) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  %result = memref.alloc(%c1536) : !d
  func.call @fill(%result) : (!d) -> ()
  func.call @read(%small) : (!d) -> ()
  return %result : !d
}
func.func private @test(%c: i1, %n: index, %m: index) {
  %result = func.call @produce() : () -> !d
  func.call @read(%result) : (!d) -> ()
  return
}

// -----

// A recursive callee cannot share the arena, which must not be held across the call.
func.func private @descend(%again: i1) {
  %a = memref.alloc(%c2048) : !d
  func.call @fill(%a) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  scf.if %again {
    %no = arith.constant false
    func.call @descend(%no) : (i1) -> ()
  }
  return
}
func.func private @test(%c: i1, %n: index, %m: index) {
  %a = memref.alloc(%c1024) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c1024) : !d
  func.call @fill(%b) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  func.call @descend(%c) : (i1) -> ()
  %d = memref.alloc(%c1024) : !d
  func.call @fill(%d) : (!d) -> ()
  %e = memref.alloc(%c1024) : !d
  func.call @fill(%e) : (!d) -> ()
  func.call @read(%d) : (!d) -> ()
  func.call @read(%e) : (!d) -> ()
  return
}

// -----

// A buffer in a branch has a size that no arena before it can know.
func.func private @test(%c: i1, %n: index, %m: index) {
  %a = memref.alloc(%c1024) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c1024) : !d
  func.call @fill(%b) : (!d) -> ()
  %small = memref.alloc(%c256) : !d
  func.call @fill(%small) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  scf.if %c {
    %size = arith.muli %n, %c32 : index
    %large = memref.alloc(%size) : !d
    func.call @fill(%large) : (!d) -> ()
    func.call @read(%large) : (!d) -> ()
  }
  func.call @read(%small) : (!d) -> ()
  return
}
