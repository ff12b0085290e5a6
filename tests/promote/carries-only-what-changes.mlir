// RUN: tenure-opt --mem2reg --allow-unregistered-dialect %s -o %t
// RUN: FileCheck %s --implicit-check-not=alloca --implicit-check-not=arith.select < %t
// RUN: mlir-opt --allow-unregistered-dialect %t -o /dev/null

// Of four variables, one never changes, one is stored as it was, and one is dead at the loop's head.
// CHECK-LABEL: @one_of_four
// CHECK: %[[SUM:sum.*]] = scf.for {{.*}} iter_args(%[[OLD:sum.*]] = %x) -> (i32) {
// CHECK-NEXT: %next = arith.addi %[[OLD]], %x
// CHECK-NEXT: scf.yield %next : i32
// CHECK: return %[[SUM]], %x
func.func @one_of_four(%n: index, %x: i32) -> (i32, i32) {
  %fixed = memref.alloca() : memref<i32>
  %again = memref.alloca() : memref<i32>
  %scratch = memref.alloca() : memref<i32>
  %sum = memref.alloca() : memref<i32>
  memref.store %x, %fixed[] : memref<i32>
  memref.store %x, %again[] : memref<i32>
  memref.store %x, %scratch[] : memref<i32>
  memref.store %x, %sum[] : memref<i32>
  scf.for %i = %n to %n step %n {
    %same = memref.load %again[] : memref<i32>
    memref.store %same, %again[] : memref<i32>
    %a = memref.load %sum[] : memref<i32>
    %b = memref.load %fixed[] : memref<i32>
    %next = arith.addi %a, %b : i32
    memref.store %next, %scratch[] : memref<i32>
    %c = memref.load %scratch[] : memref<i32>
    memref.store %c, %sum[] : memref<i32>
  }
  %r = memref.load %sum[] : memref<i32>
  %s = memref.load %again[] : memref<i32>
  return %r, %s : i32, i32
}

// CHECK-LABEL: @read_before_any_write
// CHECK-NEXT: %undefined = ub.poison : f32
// CHECK-NEXT: return %undefined
func.func @read_before_any_write(%x: f32) -> f32 {
  %v = memref.alloca() : memref<1x1xf32>
  %r = affine.load %v[0, 0] : memref<1x1xf32>
  affine.store %x, %v[0, 0] : memref<1x1xf32>
  return %r : f32
}

// Each trip has a fresh slot, so nothing is carried from the last one.
// CHECK-LABEL: @declared_in_a_loop
// CHECK: scf.for %i = %n to %n step %n {
// CHECK: scf.yield %undefined
func.func private @make() -> i32
func.func private @use(i32)
func.func @declared_in_a_loop(%n: index, %c: i1) {
  scf.for %i = %n to %n step %n {
    %v = memref.alloca() : memref<i32>
    scf.if %c {
      %x = func.call @make() : () -> i32
      memref.store %x, %v[] : memref<i32>
    }
    %r = memref.load %v[] : memref<i32>
    func.call @use(%r) : (i32) -> ()
  }
  return
}

// CHECK-LABEL: @unreachable_blocks
// CHECK: cf.br ^join(%undefined : i32)
// CHECK: ^join(%[[V:.*]]: i32):
// CHECK-NEXT: return %[[V]]
func.func @unreachable_blocks(%c: i1, %x: i32, %y: i32) -> i32 {
  %v = memref.alloca() : memref<i32>
  memref.store %x, %v[] : memref<i32>
  cf.cond_br %c, ^change, ^join
^change:
  memref.store %y, %v[] : memref<i32>
  cf.br ^join
^never:
  %own = memref.alloca() : memref<i32>
  %a = memref.load %own[] : memref<i32>
  memref.store %a, %v[] : memref<i32>
  func.call @use(%a) : (i32) -> ()
  cf.br ^join
^join:
  %r = memref.load %v[] : memref<i32>
  return %r : i32
}

// A branch that does not say what it passes keeps its operands, and gets a block on its edge.
// CHECK-LABEL: @undeclared_branch
// CHECK-NEXT: "other.branch"(%y)[^change, ^edge] : (i32) -> ()
// CHECK-NEXT: ^edge(%[[PASSED:.*]]: i32):
// CHECK-NEXT: cf.br ^join(%[[PASSED]], %x : i32, i32)
// CHECK: cf.br ^join(%x, %y : i32, i32)
func.func @undeclared_branch(%x: i32, %y: i32) -> (i32, i32) {
  %v = memref.alloca() : memref<i32>
  memref.store %x, %v[] : memref<i32>
  "other.branch"(%y)[^change, ^join] : (i32) -> ()
^change:
  memref.store %y, %v[] : memref<i32>
  cf.br ^join(%x : i32)
^join(%own: i32):
  %r = memref.load %v[] : memref<i32>
  return %r, %own : i32, i32
}

// The op may be isolated, so the undefined value is made inside it.
// CHECK-LABEL: @inside_an_unknown_op
// CHECK-NEXT: "other.scope"
// CHECK-NEXT: ub.poison
func.func @inside_an_unknown_op() {
  "other.scope"() ({
    %v = memref.alloca() : memref<i32>
    %r = memref.load %v[] : memref<i32>
    "other.end"(%r) : (i32) -> ()
  }) : () -> ()
  return
}

// Structs that are only ever moved whole need no --sroa.
// CHECK-LABEL: @copied_whole
// CHECK: llvm.extractvalue %x[1]
// CHECK: llvm.insertvalue
!pair = !llvm.struct<(i32, i32)>
llvm.func @copied_whole(%one: i32, %x: !pair) -> !pair {
  %a = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  llvm.store %x, %a : !pair, !llvm.ptr
  "llvm.intr.memcpy.inline"(%b, %a) <{isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  %r = llvm.load %b : !llvm.ptr -> !pair
  llvm.return %r : !pair
}

// What replaces a symbol is still one.
// CHECK-LABEL: @bound_of_an_affine_loop
// CHECK: %[[BOUND:.*]] = scf.if
// CHECK: affine.for %i = 0 to %[[BOUND]]
func.func @bound_of_an_affine_loop(%c: i1, %n: index, %m: index) {
  %v = memref.alloca() : memref<index>
  memref.store %n, %v[] : memref<index>
  scf.if %c {
    memref.store %m, %v[] : memref<index>
  }
  %bound = memref.load %v[] : memref<index>
  affine.for %i = 0 to %bound {
  }
  return
}
