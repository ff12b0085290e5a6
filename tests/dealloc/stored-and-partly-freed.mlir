// The program frees only some of the buffers that it stores, and the rest are freed too.
// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline --verify-diagnostics | FileCheck %s
// RUN: tenure-opt %t --buffer-deallocation-pipeline --buffer-deallocation-pipeline 2>&1 | not grep "may never"
// RUN: %run-checked %t
// RUN: %run-checked %t --buffer-deallocation-pipeline --buffer-deallocation-pipeline
// RUN: %run-checked %t --buffer-deallocation-pipeline=private-function-dynamic-ownership=false
// RUN: %run-checked %t --tenure-pipeline

!list = memref<4x!m>

func.func private @make(%list: !list) {
  affine.for %i = 0 to 4 {
    %a = memref.alloc() : !m
    func.call @fill(%a) : (!m) -> ()
    affine.store %a, %list[%i] : !list
  }
  return
}

func.func private @first_few(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %list = memref.alloc() : !list
  call @make(%list) : (!list) -> ()
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %list[%i] : !list
    func.call @use(%x) : (!m) -> ()
    memref.dealloc %x : !m
  }
  memref.dealloc %list : !list
  return
}

// Callers elsewhere still get the frees.
// CHECK-LABEL: func.func private @destroy(
// CHECK-COUNT-2: memref.dealloc
// CHECK-LABEL: func.func private @destroy_owning(
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func private @destroy(%list: !list, %i: index) {
  %x = memref.load %list[%i] : !list
  call @use(%x) : (!m) -> ()
  memref.dealloc %x : !m
  memref.dealloc %list : !list
  return
}

func.func private @in_a_callee(%n: index) {
  %list = memref.alloc() : !list
  call @make(%list) : (!list) -> ()
  call @destroy(%list, %n) : (!list, index) -> ()
  return
}

func.func private @shared(%c: i1, %n: index) {
  %list = memref.alloca() : !list
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  affine.for %i = 0 to 4 {
    affine.store %a, %list[%i] : !list
  }
  affine.store %b, %list[2] : !list
  %x = memref.load %list[%n] : !list
  call @use(%x) : (!m) -> ()
  scf.if %c {
    memref.dealloc %x : !m
  }
  return
}

func.func private @nested(%n: index) {
  %lists = memref.alloc() : memref<4x!list>
  affine.for %i = 0 to 4 {
    %list = memref.alloc() : !list
    func.call @make(%list) : (!list) -> ()
    affine.store %list, %lists[%i] : memref<4x!list>
  }
  %list = memref.load %lists[%n] : memref<4x!list>
  call @destroy(%list, %n) : (!list, index) -> ()
  return
}

// CHECK-LABEL: func.func private @keep_or_free(
// CHECK: memref.dealloc
func.func private @keep_or_free(%c: i1, %a: !m, %list: !list, %i: index) {
  scf.if %c {
    memref.store %a, %list[%i] : !list
  } else {
    memref.dealloc %a : !m
  }
  return
}

func.func private @pass_on(%c: i1, %a: !m, %list: !list, %i: index) {
  call @keep_or_free(%c, %a, %list, %i) : (i1, !m, !list, index) -> ()
  return
}

func.func private @read_if(%c: i1, %list: !list, %i: index) {
  scf.if %c {
    %x = memref.load %list[%i] : !list
    func.call @use(%x) : (!m) -> ()
  }
  return
}

func.func private @by_a_callee(%c: i1, %n: index) {
  %list = memref.alloc() : !list
  affine.for %i = 0 to 4 {
    %a = memref.alloc() : !m
    func.call @fill(%a) : (!m) -> ()
    func.call @pass_on(%c, %a, %list, %i) : (i1, !m, !list, index) -> ()
  }
  call @read_if(%c, %list, %n) : (i1, !list, index) -> ()
  return
}

func.func private @in_place(%c: i1, %n: index) {
  %list = memref.alloc() : !list
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  scf.if %c {
    memref.store %a, %list[%n] : !list
  } else {
    memref.dealloc %a : !m
  }
  call @read_if(%c, %list, %n) : (i1, !list, index) -> ()
  return
}

// The list takes only the buffers that the loop does not free.
// CHECK-LABEL: func.func private @keeps_one_of_many(
// CHECK: scf.if
// CHECK: call @{{.*}}list_add(
// CHECK-NEXT: } else {
// CHECK-NEXT: memref.dealloc %a
func.func private @keeps_one_of_many(%c: i1, %n: index) {
  %list = memref.alloca() : !list
  affine.for %i = 0 to 1000 {
    %a = memref.alloc() : !m
    func.call @fill(%a) : (!m) -> ()
    %is_kept = arith.cmpi eq, %i, %n : index
    scf.if %is_kept {
      memref.store %a, %list[%n] : !list
    } else {
      memref.dealloc %a : !m
    }
  }
  call @read_if(%c, %list, %n) : (i1, !list, index) -> ()
  return
}

// This program frees all, and as soon as anything could.
func.func private @use_and_free(%a: !m) {
  call @use(%a) : (!m) -> ()
  memref.dealloc %a : !m
  return
}

// CHECK-LABEL: func.func private @always(
// CHECK-NOT: list_
// CHECK: memref.dealloc %a
// CHECK-NEXT: call @use_and_free(
func.func private @always(%c: i1, %n: index) {
  %list = memref.alloca() : !list
  affine.for %i = 0 to 4 {
    %a = memref.alloc() : !m
    %b = memref.alloc() : !m
    memref.store %b, %list[%i] : !list
    memref.store %a, %list[%n] : !list
    func.call @read_if(%c, %list, %n) : (i1, !list, index) -> ()
    memref.dealloc %a : !m
    func.call @use_and_free(%b) : (!m) -> ()
  }
  return
}

func.func private @test(%c: i1, %n: index) {
  call @first_few(%n) : (index) -> ()
  call @in_a_callee(%n) : (index) -> ()
  call @shared(%c, %n) : (i1, index) -> ()
  call @nested(%n) : (index) -> ()
  call @by_a_callee(%c, %n) : (i1, index) -> ()
  call @in_place(%c, %n) : (i1, index) -> ()
  call @keeps_one_of_many(%c, %n) : (i1, index) -> ()
  call @always(%c, %n) : (i1, index) -> ()
  return
}
