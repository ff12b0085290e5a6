// RUN: %run-checked %s
// RUN: %run-checked %s --tenure-pipeline
// RUN: %run-checked %s --buffer-deallocation-pipeline --buffer-deallocation-pipeline

// A cell that starts with a borrowed buffer becomes a value, so two buffers suffice.
// AT-MOST: allocs=41 peak=3200
!m = memref<?xi64>
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
func.func private @iterate(%first: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %n = arith.constant 128 : index
  %k1 = arith.constant 1 : i64
  %cell = memref.alloca() : memref<!m>
  memref.store %first, %cell[] : memref<!m>
  %r = scf.for %i = %c0 to %c40 step %c1 iter_args(%sum = %k1) -> (i64) {
    %old = memref.load %cell[] : memref<!m>
    %new = func.call @new(%n, %sum) : (index, i64) -> !m
    memref.store %new, %cell[] : memref<!m>
    %next = func.call @fold(%sum, %old) : (i64, !m) -> i64
    scf.yield %next : i64
  }
  return %r : i64
}
func.func @main() -> i64 {
  %n = arith.constant 128 : index
  %k7 = arith.constant 7 : i64
  %first = call @new(%n, %k7) : (index, i64) -> !m
  %sum = call @iterate(%first) : (!m) -> i64
  %r = call @fold(%sum, %first) : (i64, !m) -> i64
  return %r : i64
}

// -----

// A ring frees each element that it replaces, once the loaded name is dead. Its last place is
// never written.
// AT-MOST: allocs=43 peak=3300
!m = memref<?xi64>
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c40 = arith.constant 40 : index
  %n = arith.constant 128 : index
  %k1 = arith.constant 1 : i64
  %k7 = arith.constant 7 : i64
  %ring = memref.alloc() : memref<3x!m>
  affine.for %j = 0 to 2 {
    %first = func.call @new(%n, %k7) : (index, i64) -> !m
    affine.store %first, %ring[1 - %j] : memref<3x!m>
  }
  %r = scf.for %i = %c0 to %c40 step %c1 iter_args(%sum = %k1) -> (i64) {
    %at = arith.remui %i, %c2 : index
    %old = memref.load %ring[%at] : memref<3x!m>
    %new = func.call @new(%n, %sum) : (index, i64) -> !m
    memref.store %new, %ring[%at] : memref<3x!m>
    %next = func.call @fold(%sum, %old) : (i64, !m) -> i64
    scf.yield %next : i64
  }
  return %r : i64
}

// -----

// A callee replaces a row of a nested container, which frees the buffers in that row.
// AT-MOST: peak=6600
!m = memref<?xi64>
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
!row = memref<2x!m>
func.func private @row(%x: i64) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = arith.constant 128 : index
  %row = memref.alloc() : !row
  scf.parallel (%j) = (%c0) to (%c2) step (%c1) {
    %item = func.call @new(%n, %x) : (index, i64) -> !m
    memref.store %item, %row[%j] : !row
  }
  return %row : !row
}
func.func private @renew(%rows: memref<2x!row>, %at: index, %x: i64) {
  %row = call @row(%x) : (i64) -> !row
  memref.store %row, %rows[%at] : memref<2x!row>
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c40 = arith.constant 40 : index
  %k1 = arith.constant 1 : i64
  %rows = memref.alloca() : memref<2x!row>
  %r = scf.for %i = %c0 to %c40 step %c1 iter_args(%sum = %k1) -> (i64) {
    %at = arith.remui %i, %c2 : index
    func.call @renew(%rows, %at, %sum) : (memref<2x!row>, index, i64) -> ()
    %row = memref.load %rows[%at] : memref<2x!row>
    %item = memref.load %row[%c1] : !row
    %next = func.call @fold(%sum, %item) : (i64, !m) -> i64
    scf.yield %next : i64
  }
  return %r : i64
}

// -----

// An element outlives the row that it came from, and the row is replaced in between.
!m = memref<?xi64>
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
!row = memref<1x!m>
func.func private @row(%x: i64) -> !row {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %row = memref.alloc() : !row
  %item = func.call @new(%n, %x) : (index, i64) -> !m
  memref.store %item, %row[%c0] : !row
  return %row : !row
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i64
  %k7 = arith.constant 7 : i64
  %rows = memref.alloc() : memref<2x!row>
  %first = call @row(%k7) : (i64) -> !row
  memref.store %first, %rows[%c0] : memref<2x!row>
  %old = memref.load %rows[%c0] : memref<2x!row>
  %second = call @row(%k1) : (i64) -> !row
  memref.store %second, %rows[%c0] : memref<2x!row>
  %item = memref.load %old[%c0] : !row
  %r = call @fold(%k1, %item) : (i64, !m) -> i64
  return %r : i64
}

// -----

// A recursive function fills the list.
// AT-MOST: peak=4400
!m = memref<?xi64>
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
func.func private @fill(%list: memref<4x!m>, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 128 : index
  %more = arith.cmpi ne, %count, %c0 : index
  scf.if %more {
    %at = arith.subi %count, %c1 : index
    %x = arith.index_cast %at : index to i64
    %item = func.call @new(%n, %x) : (index, i64) -> !m
    memref.store %item, %list[%at] : memref<4x!m>
    func.call @fill(%list, %at) : (memref<4x!m>, index) -> ()
  }
  return
}
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i64
  %list = memref.alloc() : memref<4x!m>
  call @fill(%list, %c4) : (memref<4x!m>, index) -> ()
  %item = memref.load %list[%c2] : memref<4x!m>
  %r = call @fold(%k1, %item) : (i64, !m) -> i64
  return %r : i64
}
