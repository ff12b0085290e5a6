// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=48 peak=16 memref.extract_aligned_pointer_as_index=0

// CHECK-LABEL: @irreducible(%
func.func private @irreducible(%c: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  cf.cond_br %c, ^left(%a, %c0 : !m, index), ^right(%a, %c0 : !m, index)
^left(%x: !m, %i: index):
  func.call @use(%x) : (!m) -> ()
  // CHECK: call @use(%x)
  // CHECK-NEXT: memref.dealloc %x
  %b = memref.alloc() : !m
  %next = arith.addi %i, %c1 : index
  cf.br ^right(%b, %next : !m, index)
^right(%y: !m, %j: index):
  func.call @use(%y) : (!m) -> ()
  %more = arith.cmpi ult, %j, %n : index
  cf.cond_br %more, ^left(%y, %j : !m, index), ^exit
^exit:
  // CHECK: ^exit:
  // CHECK-NEXT: memref.dealloc %y
  return
}

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  call @irreducible(%c, %n) : (i1, index) -> ()
  %global = memref.get_global @table : !m
  cf.br ^loop(%global, %c0 : !m, index)
^loop(%old: !m, %i: index):
  func.call @use(%old) : (!m) -> ()
  // CHECK: call @use(%old)
  // CHECK-NEXT: scf.if
  // CHECK-NEXT: memref.dealloc %old
  %new = memref.alloc() : !m
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^loop(%new, %next : !m, index), ^exit
^exit:
  // CHECK: ^exit:
  // CHECK-NEXT: memref.dealloc %new
  return
}
