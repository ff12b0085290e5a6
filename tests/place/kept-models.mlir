// Only a large function's model is kept between passes, so each PAD line becomes 600 ops.
// RUN: awk '/^ *.. PAD$/ { for (i = 0; i < 600; i++) print "arith.constant 0 : i8" } 1' %s > %t
// RUN: tenure-opt %t --buffer-loop-hoisting | FileCheck %s --check-prefix=HOIST
// RUN: tenure-opt %t --buffer-hoisting --symbol-dce \
// RUN:   --buffer-results-to-out-params=hoist-dynamic-allocs | FileCheck %s --check-prefix=OUT

// Erasing these renumbers the functions of the next module, which has not changed.
module @shrinks {
  func.func private @unused() { return }
  func.func private @unused_too() { return }
}

module @stays {
  func.func private @make(%n: index, %m: index) -> memref<?x?xi64> {
    // PAD
    %a = memref.alloc(%m, %n) : memref<?x?xi64>
    return %a : memref<?x?xi64>
  }

  // OUT-LABEL: func.func @use
  // OUT: %r = memref.alloc(%y, %x)
  // OUT: call @make(%x, %y, %r)
  func.func @use(%x: index, %y: index) -> i64 {
    %r = call @make(%x, %y) : (index, index) -> memref<?x?xi64>
    %v = memref.load %r[%x, %y] : memref<?x?xi64>
    return %v : i64
  }

  func.func @other_rank(%n: index) -> memref<?xi64> {
    %a = memref.alloc(%n) : memref<?xi64>
    return %a : memref<?xi64>
  }
}

// Hoisting asks for this function's summary while it holds its model.
module @summarized_midway {
  // HOIST-LABEL: func.func @loop
  // HOIST: memref.alloc(%size)
  // HOIST-NEXT: scf.for
  func.func @loop(%n: index, %x: i64) {
    // PAD
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %i = %c0 to %n step %c1 {
      %a = memref.alloc(%n) : memref<?xi64>
      memref.store %x, %a[%i] : memref<?xi64>
      memref.dealloc %a : memref<?xi64>
    }
    return
  }

  func.func @caller(%n: index, %x: i64) {
    call @loop(%n, %x) : (index, i64) -> ()
    return
  }
}
