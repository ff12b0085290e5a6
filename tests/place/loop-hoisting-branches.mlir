// Loops made of branches.
// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-loop-hoisting --remarks --verify-diagnostics | FileCheck %s 
// RUN: %run-checked %t --buffer-loop-hoisting
// AT-MOST: allocs=25 peak=16

// Each buffer is made on the way into its own loop: after the guard, and after the loop before.
// CHECK-LABEL: @one_after_another(%
// CHECK:      cf.cond_br %any, ^[[FIRST:[a-z_0-9]+]], ^done
// CHECK:      ^[[FIRST]]:
// CHECK-NEXT: %a = memref.alloc
// CHECK:      cf.cond_br %more, ^first(%i1 : index), ^[[SECOND:[a-z_0-9]+]]
// CHECK:      ^[[SECOND]]:
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: %b = memref.alloc
// CHECK-NEXT: cf.br ^second
func.func private @one_after_another(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %any = arith.cmpi ne, %n, %zero : index
  cf.cond_br %any, ^first(%zero : index), ^done
^first(%i: index):
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  memref.dealloc %a : !m
  %i1 = arith.addi %i, %one : index
  %more = arith.cmpi ult, %i1, %n : index
  cf.cond_br %more, ^first(%i1 : index), ^second(%zero : index)
^second(%j: index):
  %b = memref.alloc() : !m
  call @fill(%b) : (!m) -> ()
  memref.dealloc %b : !m
  %j1 = arith.addi %j, %one : index
  %again = arith.cmpi ult, %j1, %n : index
  cf.cond_br %again, ^second(%j1 : index), ^done
^done:
  return
}

// CHECK-LABEL: @two_ways_in(%
// CHECK:      ^left(%i:
// CHECK-NEXT: %a = memref.alloc
func.func private @two_ways_in(%c: i1, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  cf.cond_br %c, ^left(%zero : index), ^right(%zero : index)
^left(%i: index):
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  memref.dealloc %a : !m
  %next = arith.addi %i, %one : index
  cf.br ^right(%next : index)
^right(%j: index):
  %more = arith.cmpi ult, %j, %n : index
  cf.cond_br %more, ^left(%j : index), ^done
^done:
  return
}

func.func private @test(%c: i1, %n: index) {
  call @one_after_another(%n) : (index) -> ()
  call @two_ways_in(%c, %n) : (i1, index) -> ()
  return
}
