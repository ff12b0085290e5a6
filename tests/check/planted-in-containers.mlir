// RUN: %plant-in-helpers %s

// The container owns its elements, and a callee replaces one.
!m = memref<4xf32>
!c = memref<?x!m>
func.func private @replace(%c: !c, %k: index) {
  %a = memref.alloc() : !m
  memref.store %a, %c[%k] : !c
  return
}
func.func @f(%n: index, %k: index, %out: !m) {
  %c = memref.alloc(%n) : !c
  call @replace(%c, %k) : (!c, index) -> ()
  call @replace(%c, %k) : (!c, index) -> ()
  %x = memref.load %c[%k] : !c
  memref.copy %x, %out : !m to !m
  return
}

// -----

// It owns containers, which own buffers.
!m = memref<4xf32>
!c = memref<2x!m>
!outer = memref<2x3x!c>
func.func @f(%n: index, %k: index, %out: !m) {
  %outer = memref.alloc() : !outer
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %c = memref.alloc() : !c
    scf.for %j = %c0 to %n step %c1 {
      %a = memref.alloc() : !m
      memref.store %a, %c[%k] : !c
    }
    memref.store %c, %outer[%k, %k] : !outer
  }
  %inner = memref.load %outer[%k, %k] : !outer
  %x = memref.load %inner[%k] : !c
  memref.copy %x, %out : !m to !m
  return
}

// -----

// It holds an argument, and one buffer in two places, so a list has the buffers.
!m = memref<4xf32>
!c = memref<?x!m>
func.func private @share(%c: !c, %i: index, %k: index) {
  %a = memref.alloc() : !m
  memref.store %a, %c[%i] : !c
  memref.store %a, %c[%k] : !c
  return
}
func.func @f(%n: index, %k: index, %out: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %round = %c0 to %n step %c1 {
    %c = memref.alloc(%n) : !c
    memref.store %out, %c[%k] : !c
    scf.for %i = %c0 to %n step %c1 {
      func.call @share(%c, %i, %k) : (!c, index, index) -> ()
    }
    %x = memref.load %c[%k] : !c
    memref.copy %x, %out : !m to !m
  }
  return
}
