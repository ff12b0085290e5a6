// RUN: dump-kernels < %s | FileCheck %s --match-full-lines

!m = memref<4x8xindex>
!d = memref<?x?xindex>

func.func @each_kind(%a: !m, %b: memref<8x4xindex>) {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %4 = arith.constant 4 : index
  %8 = arith.constant 8 : index
  // CHECK: scf.for 8x4 | r (d1, d0) once | w (d0, d1) once = #0
  scf.for %i = %0 to %8 step %1 {
    affine.for %j = 0 to 4 {
      %x = memref.load %a[%j, %i] : !m
      memref.store %x, %b[%i, %j] : memref<8x4xindex>
    }
  } {show}
  // CHECK-NEXT: scf.parallel 4x8 | w (d0, d1) once = d1
  scf.parallel (%i, %j) = (%0, %0) to (%4, %8) step (%1, %1) {
    memref.store %j, %a[%i, %j] : !m
  } {show}
  // CHECK-NEXT: affine.parallel 4x8 | r (*, d1) | w (d0, d1) once = #0
  affine.parallel (%i, %j) = (0, 0) to (4, symbol(%8)) {
    %x = affine.load %a[3 - %i, %j] : !m
    affine.store %x, %a[%i, %j] : !m
  } {show}
  // CHECK-NEXT: scf.forall 4x8x2 | w (d0, d1) = d2
  scf.forall (%i, %j) in (4, %8) {
    affine.for %k = 0 to 2 {
      memref.store %k, %a[%i, %j] : !m
    }
  } {show}
  return
}

func.func @run_time_bounds(%a: !d, %other: !d) {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %n = memref.dim %a, %0 : !d
  %m = memref.dim %a, %1 : !d
  %b = memref.alloc(%m, %n) : !d
  // The model lists these, though they are erased before the question.
  %erased = memref.alloc(%n, %m) {gone} : !d
  scf.for %i = %0 to %n step %1 {
    %inner = memref.alloc(%i, %m) : !d
  } {gone}
  // CHECK-NEXT: scf.for ?x? | r (d0, d1) once | w (d1, d0) once = #0 | w (*, *) = #0
  scf.for %i = %0 to %n step %1 {
    %columns = memref.dim %a, %1 : !d
    scf.for %j = %0 to %columns step %1 {
      %x = memref.load %a[%i, %j] : !d
      memref.store %x, %b[%j, %i] : !d
      memref.store %x, %other[%i, %j] : !d
    }
  } {show}
  return
}

func.func @partly(%a: !m, %c: i1, %one: memref<1x8xindex>, %boxes: memref<4xmemref<index>>) {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  // A loop that stops short does not span its dimension.
  // CHECK-NEXT: affine.for 3x8 | w (*, d1) = d0 | w (0, d1) = d0
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 8 {
      affine.store %i, %a[%i, %j] : !m
      affine.store %i, %one[0, %j] : memref<1x8xindex>
    }
  } {show}
  // A triangle, and a loop beside a store, are only parts of the body.
  // CHECK-NEXT: affine.for 4
  affine.for %i = 0 to 4 {
    scf.for %j = %0 to %i step %1 {
      memref.store %i, %a[%i, %j] : !m
    }
  } {show}
  // CHECK-NEXT: affine.for 4 | w (d0, *) = d0
  affine.for %i = 0 to 4 {
    affine.store %i, %a[%i, 0] : !m
    affine.for %j = 0 to 8 {
      affine.store %j, %a[%i, %j] : !m
    }
  } {show}
  // No operand comes from a guarded store, a wide load, or a buffer that varies.
  // CHECK-NEXT: affine.for 4 | r (d0) once
  affine.for %i = 0 to 4 {
    scf.if %c {
      memref.store %i, %a[%i, %0] : !m
    }
    %wide = affine.vector_load %a[%i, 0] : !m, vector<8xindex>
    %box = affine.load %boxes[%i] : memref<4xmemref<index>>
    affine.store %i, %box[] : memref<index>
  } {show}
  return
}

func.func @no_kernels(%n: index) {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  // CHECK-NEXT: scf.for is no kernel
  scf.for %i = %1 to %n step %1 {} {show}
  // CHECK-NEXT: scf.for is no kernel
  %sum = scf.for %i = %0 to %n step %1 iter_args(%x = %0) -> index { scf.yield %i : index } {show}
  // CHECK-NEXT: affine.for is no kernel
  affine.for %i = 0 to 8 step 2 {} {show}
  // CHECK-NEXT: affine.parallel is no kernel
  affine.parallel (%i, %j) = (0, 0) to (min(4, symbol(%n)), 8) {} {show}
  // CHECK-NEXT: scf.forall is no kernel
  scf.forall (%i) = (0) to (8) step (%n) {} {show}
  return
}
