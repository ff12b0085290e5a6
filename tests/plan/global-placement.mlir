// RUN: tenure-opt %s --split-input-file --plan-memory='arena=global report=false' | FileCheck %s

// The first buffer is too large to be asked for outside its branch, but the arena's address is
// needed after that branch too.
// CHECK-LABEL: func.func @starts_in_a_branch
// CHECK:       memref.get_global
// CHECK:       scf.if
func.func @starts_in_a_branch(%c: i1, %x: i8) {
  %c1 = arith.constant 1 : index
  %many = arith.constant 100000000 : index
  scf.if %c {
    scf.for %i = %c1 to %many step %c1 {
      %a = memref.alloc(%i) : memref<?xi8>
      linalg.fill ins(%x : i8) outs(%a : memref<?xi8>)
    }
  }
  %b = memref.alloc() : memref<100xi8>
  linalg.fill ins(%x : i8) outs(%b : memref<100xi8>)
  return
}

// -----

// @elsewhere may call @helper while @entry has a buffer in its global.
func.func private @elsewhere(memref<1000xi8> {llvm.nocapture})

// CHECK-LABEL: func.func private @helper(
// CHECK-NEXT:  memref.get_global @helper_arena
func.func private @helper(%x: i8) {
  %a = memref.alloc() : memref<1000xi8>
  linalg.fill ins(%x : i8) outs(%a : memref<1000xi8>)
  return
}

// CHECK-LABEL: func.func @entry(
// CHECK-NEXT:  memref.get_global @entry_arena
func.func @entry(%x: i8) {
  %a = memref.alloc() : memref<1000xi8>
  call @elsewhere(%a) : (memref<1000xi8>) -> ()
  call @helper(%x) : (i8) -> ()
  return
}

// -----

// CHECK-LABEL: func.func private @sealed_helper(
// CHECK-NEXT:  memref.get_global @sealed_entry_arena
func.func private @sealed_helper(%x: i8) {
  %a = memref.alloc() : memref<1000xi8>
  linalg.fill ins(%x : i8) outs(%a : memref<1000xi8>)
  return
}

func.func @sealed_entry(%x: i8) {
  call @sealed_helper(%x) : (i8) -> ()
  return
}
