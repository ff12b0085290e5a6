// RUN: %run-checked %s
// RUN: %run-checked %s --tenure-pipeline
// RUN: %run-checked %s --buffer-deallocation-pipeline=private-function-dynamic-ownership=false
// RUN: %run-checked %s --buffer-deallocation-pipeline --buffer-deallocation-pipeline

// Forty buffers make the list grow. A helper stores each in two places.
// AT-MOST: peak=48000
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
func.func private @put(%list: memref<?x!m>, %at: index, %m: !m) {
  %c0 = arith.constant 0 : index
  memref.store %m, %list[%at] : memref<?x!m>
  memref.store %m, %list[%c0] : memref<?x!m>
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c40 = arith.constant 40 : index
  %n = arith.constant 128 : index
  %k1 = arith.constant 1 : i64
  %r = scf.for %round = %c0 to %c2 step %c1 iter_args(%sum = %k1) -> (i64) {
    %list = memref.alloc(%c40) : memref<?x!m>
    scf.for %i = %c0 to %c40 step %c1 {
      %item = func.call @new(%n, %sum) : (index, i64) -> !m
      func.call @put(%list, %i, %item) : (memref<?x!m>, index, !m) -> ()
    }
    %last = memref.load %list[%c0] : memref<?x!m>
    %next = func.call @fold(%sum, %last) : (i64, !m) -> i64
    scf.yield %next : i64
  }
  return %r : i64
}

// -----

// A stored result is new on one path, and the argument on the other.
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
func.func private @maybe_new(%c: i1, %m: !m) -> !m {
  %n = arith.constant 128 : index
  %k7 = arith.constant 7 : i64
  %r = scf.if %c -> !m {
    %new = func.call @new(%n, %k7) : (index, i64) -> !m
    scf.yield %new : !m
  } else {
    scf.yield %m : !m
  }
  return %r : !m
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %n = arith.constant 128 : index
  %k1 = arith.constant 1 : i64
  %list = memref.alloc() : memref<4x!m>
  %first = call @new(%n, %k1) : (index, i64) -> !m
  scf.for %i = %c0 to %c4 step %c1 {
    %c = arith.cmpi ult, %i, %c2 : index
    %item = func.call @maybe_new(%c, %first) : (i1, !m) -> !m
    memref.store %item, %list[%i] : memref<4x!m>
  }
  %item = memref.load %list[%c1] : memref<4x!m>
  %r = call @fold(%k1, %item) : (i64, !m) -> i64
  return %r : i64
}

// -----

// An element of a local list is returned. A call through a value gets a copy, as the ABI says.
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
func.func @pick(%at: index) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.constant 128 : index
  %list = memref.alloca() : memref<4x!m>
  scf.for %i = %c0 to %c4 step %c1 {
    %x = arith.index_cast %i : index to i64
    %item = func.call @new(%n, %x) : (index, i64) -> !m
    memref.store %item, %list[%i] : memref<4x!m>
  }
  %picked = memref.load %list[%at] : memref<4x!m>
  return %picked : !m
}
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i64
  %pick = func.constant @pick : (index) -> !m
  %item = call_indirect %pick(%c2) : (index) -> !m
  %r = call @fold(%k1, %item) : (i64, !m) -> i64
  return %r : i64
}

// -----

// An argument that is stored only in a local list is free again when the call returns.
// AT-MOST: peak=2500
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
func.func private @through_list(%sum: i64, %m: !m, %at: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %list = memref.alloca() : memref<2x!m>
  memref.store %m, %list[%c0] : memref<2x!m>
  memref.store %m, %list[%c1] : memref<2x!m>
  %item = memref.load %list[%at] : memref<2x!m>
  %r = call @fold(%sum, %item) : (i64, !m) -> i64
  return %r : i64
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %n = arith.constant 128 : index
  %k1 = arith.constant 1 : i64
  %r = scf.for %i = %c0 to %c40 step %c1 iter_args(%sum = %k1) -> (i64) {
    %m = func.call @new(%n, %sum) : (index, i64) -> !m
    %next = func.call @through_list(%sum, %m, %c1) : (i64, !m, index) -> i64
    scf.yield %next : i64
  }
  return %r : i64
}

// -----

// An element is held across a call that replaces it.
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
func.func private @renew(%list: memref<2x!m>, %x: i64) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 128 : index
  %item = call @new(%n, %x) : (index, i64) -> !m
  memref.store %item, %list[%c0] : memref<2x!m>
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i64
  %k7 = arith.constant 7 : i64
  %list = memref.alloc() : memref<2x!m>
  call @renew(%list, %k7) : (memref<2x!m>, i64) -> ()
  %old = memref.load %list[%c0] : memref<2x!m>
  call @renew(%list, %k1) : (memref<2x!m>, i64) -> ()
  %r = call @fold(%k1, %old) : (i64, !m) -> i64
  return %r : i64
}

// -----

// A clone of a list shares its elements, and keeps one that the original replaces.
!m = memref<?xi64>
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %list = memref.alloc(%c4) : memref<?x!m>
  scf.for %i = %c0 to %c4 step %c1 {
    %a = memref.alloc(%c4) : !m
    %x = arith.index_cast %i : index to i64
    memref.store %x, %a[%c0] : !m
    memref.store %a, %list[%i] : memref<?x!m>
  }
  %saved = bufferization.clone %list : memref<?x!m> to memref<?x!m>
  %new = memref.alloc(%c4) : !m
  memref.store %new, %list[%c1] : memref<?x!m>
  %old = memref.load %saved[%c1] : memref<?x!m>
  %sum = memref.load %old[%c0] : !m
  return %sum : i64
}

// -----

// A stack scope runs on its function's thread, so it can add to a list from outside.
!m = memref<?xi64>
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %list = memref.alloc(%c4) : memref<?x!m>
  scf.for %i = %c0 to %c4 step %c1 {
    memref.alloca_scope {
      %a = memref.alloc(%c4) : !m
      %x = arith.index_cast %i : index to i64
      memref.store %x, %a[%c0] : !m
      memref.store %a, %list[%i] : memref<?x!m>
      memref.store %a, %list[%c0] : memref<?x!m>
    }
  }
  %last = memref.load %list[%c0] : memref<?x!m>
  %sum = memref.load %last[%c0] : !m
  return %sum : i64
}

// -----

// A callee's copy of its caller's list stays out of the arena, where it could not be followed.
!m = memref<32xi64>
func.func private @first(%list: memref<2x!m>, %at: index) -> i64 {
  %copy = memref.alloc() : memref<200x!m>
  %scratch = memref.alloc() : memref<512xi64>
  %head = memref.subview %copy[0] [2] [1] : memref<200x!m> to memref<2x!m, strided<[1]>>
  memref.copy %list, %head : memref<2x!m> to memref<2x!m, strided<[1]>>
  %item = memref.load %copy[%at] : memref<200x!m>
  %x = memref.load %item[%at] : !m
  %c1 = arith.constant 1 : index
  memref.store %x, %scratch[%c1] : memref<512xi64>
  %y = memref.load %scratch[%at] : memref<512xi64>
  return %y : i64
}
func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i64
  %list = memref.alloc() : memref<2x!m>
  %item = memref.alloc() : !m
  linalg.fill ins(%k7 : i64) outs(%item : !m)
  memref.store %item, %list[%c1] : memref<2x!m>
  %r = call @first(%list, %c1) : (memref<2x!m>, index) -> i64
  return %r : i64
}
