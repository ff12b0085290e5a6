// A function returns an element that the program may have freed, and its caller then leaves it
// alone. The ABI's copy must not read freed memory.
// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: %run-checked %t
// RUN: %run-checked %t --buffer-deallocation-pipeline=private-function-dynamic-ownership=false

!list = memref<4x!m>

func.func private @frees_in_place(%c: i1, %n: index) -> !m {
  %list = memref.alloca() : !list
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  memref.store %a, %list[%n] : !list
  affine.store %a, %list[0] : !list
  %x = memref.load %list[%n] : !list
  scf.if %c {
    memref.dealloc %a : !m
  }
  return %x : !m
}

func.func private @make(%c: i1, %n: index, %list: !list) {
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  memref.store %a, %list[%n] : !list
  scf.if %c {
    memref.dealloc %a : !m
  }
  return
}

func.func private @frees_in_a_callee(%c: i1, %n: index) -> !m {
  %list = memref.alloca() : !list
  call @make(%c, %n, %list) : (i1, index, !list) -> ()
  %x = memref.load %list[%n] : !list
  return %x : !m
}

func.func private @test(%c: i1, %n: index) {
  %x = call @frees_in_place(%c, %n) : (i1, index) -> !m
  %y = call @frees_in_a_callee(%c, %n) : (i1, index) -> !m
  scf.if %c {
  } else {
    func.call @use(%x) : (!m) -> ()
    func.call @use(%y) : (!m) -> ()
  }
  return
}
