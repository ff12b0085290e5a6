// RUN: %run-checked %s --canonicalize
// RUN: tenure-opt --canonicalize %s | FileCheck %s

// CHECK-LABEL: @straight
// CHECK-NEXT:  %square = arith.muli %x, %x
// CHECK-NEXT:  return %square
func.func @straight(%x: i64) -> i64 {
  %true = arith.constant true
  %minus = arith.constant -1 : i8
  %zero = arith.constant 0 : i8
  cf.assert %true, "holds"
  cf.cond_br %true, ^join(%minus : i8), ^spin
^spin:
  cf.cond_br %true, ^spin, ^join(%zero : i8)
^last(%y: i64):
  %square = arith.muli %y, %x : i64
  return %square : i64
^join(%flag: i8):
  cf.switch %flag : i8, [default: ^spin, 0: ^spin, 255: ^last(%x : i64)]
}

// Two loops that enter each other. %a and %b only ever hold %x; %d and %e feed only each other.
// CHECK-LABEL: @irreducible
// CHECK:       ^left(%i: i64):
// CHECK-NEXT:  arith.addi %i, %x
// CHECK:       ^right(%j: i64):
func.func @irreducible(%p: i1, %x: i64) -> i64 {
  %limit = arith.constant 100 : i64
  cf.cond_br %p, ^left(%x, %x, %x : i64, i64, i64), ^right(%x, %limit, %x : i64, i64, i64)
^left(%a: i64, %d: i64, %i: i64):
  %next = arith.addi %i, %a : i64
  %more = arith.muli %d, %i : i64
  %go = arith.cmpi slt, %next, %limit : i64
  cf.cond_br %go, ^right(%a, %more, %next : i64, i64, i64), ^done
^right(%b: i64, %e: i64, %j: i64):
  %twice = arith.addi %j, %j : i64
  cf.br ^left(%b, %e, %twice : i64, i64, i64)
^done:
  return %next : i64
}

// The only way left into ^first is from a block that came after it.
// CHECK-LABEL: @entered_from_below
// CHECK:       arith.addi
// CHECK:       arith.muli
func.func @entered_from_below(%x: i64) -> i64 {
  %false = arith.constant false
  %limit = arith.constant 1000 : i64
  cf.cond_br %false, ^first(%limit : i64), ^second(%x : i64)
^first(%a: i64):
  %b = arith.addi %a, %x : i64
  cf.br ^second(%b : i64)
^second(%c: i64):
  %d = arith.muli %c, %x : i64
  %go = arith.cmpi slt, %d, %limit : i64
  cf.cond_br %go, ^first(%d : i64), ^done
^done:
  return %d : i64
}

// CHECK-LABEL: @empty_arms
// CHECK-NEXT:  return %x
func.func @empty_arms(%p: i1, %x: i64, %y: i64) -> i64 {
  cf.cond_br %p, ^a, ^end
^a:
  %less = arith.cmpi slt, %x, %y : i64
  cf.cond_br %less, ^b, ^c
^b:
  cf.br ^end
^c:
  cf.br ^end
^end:
  return %x : i64
}

// The region's blocks join the function's, and have the same names as two of them.
// CHECK-LABEL: @nested_graph
// CHECK-NOT:   scf.
// CHECK:       return
func.func @nested_graph(%p: i1, %x: i64) -> i64 {
  %r = scf.execute_region -> i64 {
    cf.cond_br %p, ^a, ^b
  ^a:
    %v = arith.muli %x, %x : i64
    scf.yield %v : i64
  ^b:
    scf.yield %x : i64
  }
  cf.cond_br %p, ^a, ^b
^a:
  %v = arith.addi %r, %x : i64
  return %v : i64
^b:
  return %r : i64
}

func.func @main() -> i64 {
  %p = arith.constant true
  %x = arith.constant 2 : i64
  %a = call @straight(%x) : (i64) -> i64
  %b = call @irreducible(%p, %a) : (i1, i64) -> i64
  %c = call @entered_from_below(%a) : (i64) -> i64
  %d = call @empty_arms(%p, %b, %c) : (i1, i64, i64) -> i64
  %e = call @nested_graph(%p, %d) : (i1, i64) -> i64
  %sum = arith.addi %c, %e : i64
  return %sum : i64
}
