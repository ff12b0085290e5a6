// A call tree shares one arena, which its root allocates.
// RUN: %run-planned %s --plan-memory --buffer-deallocation-pipeline
// RUN: %run-planned %s --tenure-pipeline

// Two levels of static arenas, the lower one called in a loop.
// AT-MOST: allocs=8
func.func private @leaf(%x: !d) {
  %a = memref.alloc(%c512) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c512) : !d
  func.call @fill(%b) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  func.call @read(%x) : (!d) -> ()
  return
}
func.func @middle(%x: !d, %n: index) {
  %a = memref.alloc(%c512) : !d
  func.call @fill(%a) : (!d) -> ()
  scf.for %i = %c0 to %n step %c16 {
    func.call @leaf(%a) : (!d) -> ()
  }
  func.call @leaf(%x) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  return
}
func.func private @test(%c: i1, %n: index, %m: index) {
  %x = memref.alloc(%c512) : !d
  func.call @fill(%x) : (!d) -> ()
  func.call @middle(%x, %n) : (!d, index) -> ()
  func.call @read(%x) : (!d) -> ()
  return
}

// -----

// The caller works out the size from the operands of each call.
// AT-MOST: allocs=8
func.func private @layer(%x: !d, %extra: index) {
  %size = memref.dim %x, %c0 : !d
  %a = memref.alloc(%size) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%extra) : !d
  func.call @fill(%b) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  func.call @read(%x) : (!d) -> ()
  return
}
func.func private @test(%c: i1, %n: index, %m: index) {
  %x = memref.alloc(%n) : !d
  func.call @fill(%x) : (!d) -> ()
  func.call @layer(%x, %m) : (!d, index) -> ()
  func.call @layer(%x, %m) : (!d, index) -> ()
  func.call @read(%x) : (!d) -> ()
  return
}

// -----

// Each level of a recursion needs its own bytes: 3 levels in each call.
// AT-MOST: allocs=24
func.func private @descend(%depth: index) {
  %a = memref.alloc(%c512) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c512) : !d
  func.call @fill(%b) : (!d) -> ()
  %deeper = arith.cmpi ne, %depth, %c0 : index
  scf.if %deeper {
    %less = arith.subi %depth, %c1 : index
    func.call @descend(%less) : (index) -> ()
  }
  func.call @read(%a) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  return
}
func.func private @test(%c: i1, %n: index, %m: index) {
  func.call @descend(%c2) : (index) -> ()
  return
}

// -----

// A call through a value can pass no arena, so its caller must hold none across it.
// AT-MOST: allocs=24
func.func private @small() {
  %a = memref.alloc(%c256) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c256) : !d
  func.call @fill(%b) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  return
}
func.func private @large() {
  %a = memref.alloc(%c512) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c512) : !d
  func.call @fill(%b) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  return
}
func.func private @test(%c: i1, %n: index, %m: index) {
  %small = func.constant @small : () -> ()
  %large = func.constant @large : () -> ()
  %chosen = arith.select %c, %small, %large : () -> ()
  func.call_indirect %chosen() : () -> ()
  func.call @large() : () -> ()
  func.call @small() : () -> ()
  return
}
