// The random programs cover cf and scf. These are the other regions, the views, and the tasks.
// RUN: %run-checked %s --sroa --mem2reg
// AT-MOST: memref.alloca=1

func.func @affine(%n: index, %x: i64) -> i64 {
  %pair = memref.alloca() : memref<2xi64>
  %c7 = arith.constant 7 : index
  affine.store %x, %pair[0] : memref<2xi64>
  affine.store %x, %pair[%c7 mod 2] : memref<2xi64>
  affine.for %i = 0 to %n {
    affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%i) {
      %a = affine.load %pair[(%c7 - 8) floordiv 4 + 1] : memref<2xi64>
      %b = affine.load %pair[symbol(%c7) ceildiv 9] : memref<2xi64>
      %c = arith.addi %a, %b : i64
      affine.store %b, %pair[0] : memref<2xi64>
      affine.store %c, %pair[1] : memref<2xi64>
    }
  }
  memref.alloca_scope {
    %a = affine.load %pair[1] : memref<2xi64>
    %b = arith.muli %a, %a : i64
    affine.store %b, %pair[0] : memref<2xi64>
  }
  %r = affine.load %pair[0] : memref<2xi64>
  return %r : i64
}

func.func @views(%x: i64, %y: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %grid = memref.alloca() : memref<2x3xi64>
  %row = memref.alloca() : memref<3xi64>
  linalg.fill ins(%x : i64) outs(%grid : memref<2x3xi64>)
  %flat = memref.collapse_shape %grid [[0, 1]] : memref<2x3xi64> into memref<6xi64>
  %any = memref.cast %flat : memref<6xi64> to memref<?xi64, strided<[?], offset: ?>>
  memref.store %y, %any[%c5] : memref<?xi64, strided<[?], offset: ?>>
  %top = memref.subview %grid[0, 0] [1, 3] [1, 1] : memref<2x3xi64> to memref<3xi64, strided<[1]>>
  %low = memref.subview %grid[1, 0] [1, 3] [1, 1]
    : memref<2x3xi64> to memref<3xi64, strided<[1], offset: 3>>
  memref.copy %low, %top : memref<3xi64, strided<[1], offset: 3>> to memref<3xi64, strided<[1]>>
  memref.copy %top, %row : memref<3xi64, strided<[1]>> to memref<3xi64>
  %turned = memref.transpose %grid (i, j) -> (j, i) : memref<2x3xi64> to memref<3x2xi64, strided<[1, 3]>>
  %a = memref.load %turned[%c2, %c0] : memref<3x2xi64, strided<[1, 3]>>
  %b = memref.load %row[%c1] : memref<3xi64>
  %c = memref.load %row[%c2] : memref<3xi64>
  %d = arith.muli %a, %c : i64
  %r = arith.subi %d, %b : i64
  return %r : i64
}

// The address reaches the second holder only by way of the first.
func.func @holders(%flag: i1, %x: i64, %y: i64) -> i64 {
  %cell = memref.alloca() : memref<i64>
  %holder = memref.alloca() : memref<memref<i64>>
  %copy = memref.alloca() : memref<memref<i64>>
  memref.store %x, %cell[] : memref<i64>
  memref.store %cell, %holder[] : memref<memref<i64>>
  %first = memref.load %holder[] : memref<memref<i64>>
  memref.store %first, %holder[] : memref<memref<i64>>
  memref.store %first, %copy[] : memref<memref<i64>>
  scf.if %flag {
    %second = memref.load %copy[] : memref<memref<i64>>
    memref.store %y, %second[] : memref<i64>
  }
  %r = memref.load %cell[] : memref<i64>
  return %r : i64
}

// One slot is written only between tasks. The other is written while a task waits, and so stays.
func.func @tasks(%n: index, %x: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %between = memref.alloca() : memref<i64>
  %during = memref.alloca() : memref<i64>
  memref.store %x, %between[] : memref<i64>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %x, %during[] : memref<i64>
    %gate = async.runtime.create : !async.token
    %done, %future = async.execute [%gate] -> !async.value<i64> {
      %a = memref.load %between[] : memref<i64>
      %b = memref.load %during[] : memref<i64>
      %c = arith.addi %a, %b : i64
      async.yield %c : i64
    }
    %late = arith.index_cast %i : index to i64
    memref.store %late, %during[] : memref<i64>
    async.runtime.set_available %gate : !async.token
    %sum = async.await %future : !async.value<i64>
    memref.store %sum, %between[] : memref<i64>
  }
  %r = memref.load %between[] : memref<i64>
  return %r : i64
}

func.func @mix(%a: i64, %b: i64) -> i64 {
  %prime = arith.constant 1000003 : i64
  %scaled = arith.muli %a, %prime : i64
  %r = arith.addi %scaled, %b : i64
  return %r : i64
}

func.func @main() -> i64 {
  %n = arith.constant 6 : index
  %x = arith.constant 3 : i64
  %y = arith.constant 50 : i64
  %true = arith.constant true
  %a = call @affine(%n, %x) : (index, i64) -> i64
  %b = call @views(%x, %y) : (i64, i64) -> i64
  %c = call @holders(%true, %x, %y) : (i1, i64, i64) -> i64
  %d = call @tasks(%n, %y) : (index, i64) -> i64
  %ab = call @mix(%a, %b) : (i64, i64) -> i64
  %abc = call @mix(%ab, %c) : (i64, i64) -> i64
  %r = call @mix(%abc, %d) : (i64, i64) -> i64
  return %r : i64
}
