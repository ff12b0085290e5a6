// Which buffers move above the merges that they flow into.
// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-hoisting --remarks --verify-diagnostics | FileCheck %s 
// RUN: %run-checked %t --buffer-hoisting --buffer-deallocation-pipeline
// RUN: %run-checked %t --buffer-deallocation-pipeline --buffer-hoisting

// CHECK-LABEL: @branches(%
// CHECK-NEXT: %a = memref.alloc
// CHECK-NEXT: cf.cond_br
func.func private @branches(%c: i1, %given: !m) {
  cf.cond_br %c, ^new, ^join(%given : !m)
^new:
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  cf.br ^join(%a : !m)
^join(%either: !m):
  call @read(%either) : (!m) -> ()
  return
}

// CHECK-LABEL: @within_its_loop(%
// CHECK-NEXT: affine.for
// CHECK-NEXT: %a = memref.alloc
// CHECK-NEXT: scf.if
// CHECK-NEXT: %unmerged = memref.alloc
func.func private @within_its_loop(%c: i1, %n: index, %given: !m) {
  %last = affine.for %i = 0 to %n iter_args(%old = %given) -> !m {
    %outer = scf.if %c -> !m {
      %unmerged = memref.alloc() : !m
      %inner = scf.execute_region -> !m {
        %a = memref.alloc() : !m
        func.call @fill(%a) : (!m) -> ()
        scf.yield %a : !m
      }
      scf.yield %inner : !m
    } else {
      scf.yield %old : !m
    }
    func.call @read(%old) : (!m) -> ()
    affine.yield %outer : !m
  }
  return
}

// The cycle is no loop, yet each time round needs a buffer of its own.
// CHECK-LABEL: @two_ways_in(%
// CHECK:      ^left(%i:
// CHECK-NEXT: %a = memref.alloc
func.func private @two_ways_in(%c: i1, %n: index, %given: !m) {
  %one = arith.constant 1 : index
  cf.cond_br %c, ^left(%one, %given : index, !m), ^right(%one, %given : index, !m)
^left(%i: index, %old: !m):
  // expected-remark @+1 {{stays in its branch: the next iteration may still use it}}
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  call @read(%old) : (!m) -> ()
  %next = arith.addi %i, %one : index
  cf.br ^right(%next, %a : index, !m)
^right(%j: index, %held: !m):
  %more = arith.cmpi ule, %j, %n : index
  cf.cond_br %more, ^left(%j, %held : index, !m), ^done
^done:
  return
}

// CHECK-LABEL: @stays(%
// CHECK-NEXT: scf.if
func.func private @stays(%c: i1, %n: index, %given: !m, %wide: memref<?xi64>) -> !m {
  %r:2 = scf.if %c -> (!m, memref<?xi64>) {
    // expected-remark @+1 {{it may be returned}}
    %a = memref.alloc() : !m
    %size = arith.addi %n, %n : index
    // expected-remark @+1 {{its size is not known any earlier}}
    %b = memref.alloc(%size) : memref<?xi64>
    scf.yield %a, %b : !m, memref<?xi64>
  } else {
    scf.yield %given, %wide : !m, memref<?xi64>
  }
  return %r#0 : !m
}

func.func private @test(%c: i1, %n: index) {
  %given = memref.get_global @table : !m
  call @branches(%c, %given) : (i1, !m) -> ()
  call @within_its_loop(%c, %n, %given) : (i1, index, !m) -> ()
  call @two_ways_in(%c, %n, %given) : (i1, index, !m) -> ()
  return
}
