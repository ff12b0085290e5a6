// RUN: %run-checked %s --canonicalize
// RUN: tenure-opt --canonicalize %s | FileCheck %s

memref.global "private" @total : memref<i64> = dense<0>

func.func private @note(%x: i64) {
  %total = memref.get_global @total : memref<i64>
  %k = arith.constant 31 : i64
  %old = memref.load %total[] : memref<i64>
  %scaled = arith.muli %old, %k : i64
  %new = arith.addi %scaled, %x : i64
  memref.store %new, %total[] : memref<i64>
  return
}

// One carried value never changes, even through the inner loop, and one feeds only itself.
// CHECK-LABEL: @carried
// CHECK:       %r:1 = scf.for {{.*}} iter_args(%sum = %x) -> (i64) {
// CHECK-NEXT:    %next = arith.addi %sum, %x
// CHECK-NEXT:    scf.yield %next
func.func @carried(%n: index, %x: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%fixed = %x, %dead = %x, %sum = %x) -> (i64, i64, i64) {
    %kept = scf.for %j = %c0 to %n step %c1 iter_args(%inner = %fixed) -> i64 {
      scf.yield %fixed : i64
    }
    %more = arith.muli %dead, %sum : i64
    %next = arith.addi %sum, %kept : i64
    scf.yield %kept, %more, %next : i64, i64, i64
  }
  return %r#2 : i64
}

// Values that trade places do change, and one that is only used inside is still needed.
// CHECK-LABEL: @swapped
// CHECK:       iter_args(%a = %x, %b = %y)
func.func @swapped(%n: index, %x: i64, %y: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %y) -> (i64, i64) {
    func.call @note(%a) : (i64) -> ()
    scf.yield %b, %a : i64, i64
  }
  return
}

// The two lists of a `while` shrink apart.
// CHECK-LABEL: @two_lists
// CHECK:       scf.while (%i = %zero) : (i64) -> i64
func.func @two_lists(%x: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %r:3 = scf.while (%dead = %x, %i = %zero) : (i64, i64) -> (i64, i64, i64) {
    %go = arith.cmpi slt, %i, %x : i64
    scf.condition(%go) %i, %dead, %one : i64, i64, i64
  } do {
  ^bb0(%j: i64, %spare: i64, %step: i64):
    %next = arith.addi %j, %step : i64
    %more = arith.addi %spare, %j : i64
    scf.yield %more, %next : i64, i64
  }
  return %r#0 : i64
}

// Each result decides the next op. The regions reuse a name.
// CHECK-LABEL: @known_paths
// CHECK-NOT:   {{scf|affine|memref|cf}}.
// CHECK:       return
func.func @known_paths(%x: i64) -> i64 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %false = arith.constant false
  %three = scf.if %false -> index {
    scf.yield %c1 : index
  } else {
    %v = arith.addi %x, %x : i64
    func.call @note(%v) : (i64) -> ()
    scf.yield %c3 : index
  }
  %four = scf.index_switch %three -> index
  case 1 { scf.yield %c1 : index }
  case 3 {
    %v = arith.addi %three, %c1 : index
    scf.yield %v : index
  }
  default { scf.yield %c3 : index }
  %once = scf.for %i = %c3 to %four step %c1 iter_args(%a = %x) -> i64 {
    %k = arith.index_cast %i : index to i64
    %v = arith.muli %a, %k : i64
    scf.yield %v : i64
  }
  %never = scf.for %i = %four to %c3 step %c1 iter_args(%a = %once) -> i64 {
    func.call @note(%a) : (i64) -> ()
    scf.yield %x : i64
  }
  affine.for %i = 7 to 8 {
    affine.if affine_set<(d0) : (d0 - 7 == 0)>(%i) {
      %v = arith.index_cast %i : index to i64
      func.call @note(%v) : (i64) -> ()
    }
  }
  %tested = scf.while (%a = %never) : (i64) -> i64 {
    %v = arith.muli %a, %a : i64
    scf.condition(%false) %v : i64
  } do {
  ^bb0(%b: i64):
    func.call @note(%b) : (i64) -> ()
    scf.yield %b : i64
  }
  %w = memref.alloca_scope -> i64 { memref.alloca_scope.return %tested : i64 }
  %v = scf.execute_region -> i64 { scf.yield %w : i64 }
  return %v : i64
}

// CHECK-LABEL: @choices
// CHECK-NEXT:  %r = arith.select %p, %x, %y
// CHECK-NEXT:  scf.if %p {
// CHECK-NEXT:    call @note
// CHECK-NEXT:  }
// CHECK-NEXT:  return %r
func.func @choices(%p: i1, %x: i64, %y: i64) -> i64 {
  %r = scf.if %p -> i64 { scf.yield %x : i64 } else { scf.yield %y : i64 }
  %unused = scf.if %p -> i64 {
    func.call @note(%x) : (i64) -> ()
    scf.yield %x : i64
  } else {
    %v = arith.divsi %x, %y : i64
    scf.yield %v : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %n = arith.constant 3 : index
  %p = arith.constant false
  %x = arith.constant 5 : i64
  %a = call @carried(%n, %x) : (index, i64) -> i64
  call @swapped(%n, %a, %x) : (index, i64, i64) -> ()
  %b = call @two_lists(%a) : (i64) -> i64
  %c = call @known_paths(%b) : (i64) -> i64
  %d = call @choices(%p, %x, %c) : (i1, i64, i64) -> i64
  call @note(%d) : (i64) -> ()
  %total = memref.get_global @total : memref<i64>
  %sum = memref.load %total[] : memref<i64>
  return %sum : i64
}
