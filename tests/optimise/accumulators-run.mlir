// RUN: %run-checked %s --carry-accumulators --cse

// Two places swap through a nest of loops, and their buffer goes.
// AT-MOST: memref.alloca=0 memref.load=0 memref.store=0 affine.load=0 affine.store=0
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %one = arith.constant 1 : i64
  %m = memref.alloca() : memref<2xi64>
  memref.store %one, %m[%c0] : memref<2xi64>
  memref.store %one, %m[%c1] : memref<2xi64>
  scf.for %i = %c0 to %c9 step %c1 {
    affine.for %j = 0 to 3 {
      %a = affine.load %m[0] : memref<2xi64>
      %b = memref.load %m[%c1] : memref<2xi64>
      %sum = arith.addi %a, %b : i64
      memref.store %b, %m[%c0] : memref<2xi64>
      affine.store %sum, %m[1] : memref<2xi64>
    }
  }
  %r = memref.load %m[%c1] : memref<2xi64>
  return %r : i64
}

// -----

// A while loop carries a vector that it stores only in some iterations.
// AT-MOST: memref.alloca=0 vector.load=0 vector.store=0
func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %nine = arith.constant 9 : i64
  %start = arith.constant dense<[1, 2, 3, 4]> : vector<4xi64>
  %m = memref.alloca() : memref<8xi64>
  vector.store %start, %m[%c4] : memref<8xi64>, vector<4xi64>
  %n = scf.while (%i = %zero) : (i64) -> i64 {
    %more = arith.cmpi slt, %i, %nine : i64
    scf.condition(%more) %i : i64
  } do {
  ^bb0(%i: i64):
    %odd = arith.trunci %i : i64 to i1
    scf.if %odd {
      %old = vector.load %m[%c4] : memref<8xi64>, vector<4xi64>
      %new = arith.addi %old, %old : vector<4xi64>
      vector.store %new, %m[%c4] : memref<8xi64>, vector<4xi64>
    }
    %next = arith.addi %i, %one : i64
    scf.yield %next : i64
  }
  %total = vector.load %m[%c4] : memref<8xi64>, vector<4xi64>
  %r = vector.reduction <add>, %total : vector<4xi64> into i64
  return %r : i64
}

// -----

// A loop that takes no iteration does not write the constant that it is given.
memref.global "private" constant @fixed : memref<i64> = dense<7>

func.func @double(%m: memref<i64>, %n: index) {
  affine.for %i = 0 to %n {
    %old = affine.load %m[] : memref<i64>
    %new = arith.addi %old, %old : i64
    affine.store %new, %m[] : memref<i64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %fixed = memref.get_global @fixed : memref<i64>
  func.call @double(%fixed, %c0) : (memref<i64>, index) -> ()
  %m = memref.alloca() : memref<i64>
  %x = memref.load %fixed[] : memref<i64>
  memref.store %x, %m[] : memref<i64>
  func.call @double(%m, %c3) : (memref<i64>, index) -> ()
  %r = memref.load %m[] : memref<i64>
  return %r : i64
}
