// RUN: %run-checked %s --buffer-deallocation-pipeline
// RUN: tenure-opt %s --split-input-file --buffer-deallocation-pipeline | sed '/^.. ---/Q' \
// RUN:   | tenure check --strict -

// One stored buffer needs no list on the heap.
// AT-MOST: allocs=2 leaks=0
!m = memref<2xi64>
func.func private @put(%box: memref<!m>, %m: !m) {
  memref.store %m, %box[] : memref<!m>
  return
}
func.func private @fill(%box: memref<!m>, %x: i64, %wanted: i1) {
  %c0 = arith.constant 0 : index
  scf.if %wanted {
    %a = memref.alloc() : !m
    memref.store %x, %a[%c0] : !m
    func.call @put(%box, %a) : (memref<!m>, !m) -> ()
  }
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant 7 : i64
  %yes = arith.constant true
  %box = memref.alloc() : memref<!m>
  func.call @fill(%box, %x, %yes) : (memref<!m>, i64, i1) -> ()
  %m = memref.load %box[] : memref<!m>
  %y = memref.load %m[%c0] : !m
  return %y : i64
}

// -----

// The first of two is still in use when the second is made.
// AT-MOST: leaks=0
!m = memref<2xi64>
func.func private @put(%box: memref<!m>, %m: !m) {
  memref.store %m, %box[] : memref<!m>
  return
}
func.func private @fill(%box: memref<!m>, %x: i64, %wanted: i1) {
  %c0 = arith.constant 0 : index
  scf.if %wanted {
    %a = memref.alloc() : !m
    memref.store %x, %a[%c0] : !m
    func.call @put(%box, %a) : (memref<!m>, !m) -> ()
  }
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant 7 : i64
  %yes = arith.constant true
  %box = memref.alloc() : memref<!m>
  func.call @fill(%box, %x, %yes) : (memref<!m>, i64, i1) -> ()
  %m = memref.load %box[] : memref<!m>
  func.call @fill(%box, %x, %yes) : (memref<!m>, i64, i1) -> ()
  %y = memref.load %m[%c0] : !m
  return %y : i64
}

// -----

// One call in a loop makes several too.
// AT-MOST: leaks=0
!m = memref<2xi64>
func.func private @put(%box: memref<!m>, %m: !m) {
  memref.store %m, %box[] : memref<!m>
  return
}
func.func private @fill(%box: memref<!m>, %x: i64, %wanted: i1) {
  %c0 = arith.constant 0 : index
  scf.if %wanted {
    %a = memref.alloc() : !m
    memref.store %x, %a[%c0] : !m
    func.call @put(%box, %a) : (memref<!m>, !m) -> ()
  }
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant 7 : i64
  %yes = arith.constant true
  %box = memref.alloc() : memref<!m>
  %first = memref.alloca() : !m
  memref.store %x, %first[%c0] : !m
  memref.store %first, %box[] : memref<!m>
  %m = scf.for %i = %c0 to %c3 step %c1 iter_args(%older = %first) -> !m {
    %old = memref.load %box[] : memref<!m>
    func.call @fill(%box, %x, %yes) : (memref<!m>, i64, i1) -> ()
    scf.yield %old : !m
  }
  %y = memref.load %m[%c0] : !m
  return %y : i64
}
