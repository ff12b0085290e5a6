// RUN: tenure-opt %s --tenure-pipeline=heap=none | FileCheck %s --implicit-check-not='alloc('
// RUN: %run-checked %s --tenure-pipeline=heap=none
// RUN: tenure-opt %s --tenure-pipeline=heap=none | mlir-opt --convert-linalg-to-loops \
// RUN:   --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm \
// RUN:   | not grep -E '@(malloc|free|memrefCopy)'
// RUN: tenure-opt %s --tenure-pipeline='heap=none arena=argument' \
// RUN:   | FileCheck %s --check-prefix=GIVEN --implicit-check-not='alloc(' --implicit-check-not=uninitialized
// RUN: not tenure-opt %s --tenure-pipeline='heap=none arena=heap' 2>&1 | FileCheck %s --check-prefix=BOTH
// RUN: tenure-opt %s --tenure-pipeline=heap=allowed | FileCheck %s --check-prefix=ALLOWED

// AT-MOST: allocs=0
// BOTH: 'heap=none' and 'arena=heap' cannot both be given
// ALLOWED: func.func @square_and_double({{.*}}) -> memref<512xi64>
// GIVEN: func.func @main(%arena{{.*}}: memref<{{[0-9]+}}xi8>) -> i64

memref.global "private" @table : memref<512xi64> = dense<3>

// The whole chain is computed in the out-parameter.
// CHECK:      func.func @square_and_double(%in: memref<512xi64>, %[[OUT:.*]]: memref<512xi64> {bufferize.result, llvm.noalias})
// CHECK-SAME:   tenure.alignment = 128
// CHECK-NEXT: linalg.mul {{.*}} outs(%[[OUT]] :
// CHECK-NEXT: linalg.add {{.*}} outs(%[[OUT]] :
// CHECK-NEXT: return
func.func @square_and_double(%in: memref<512xi64>) -> memref<512xi64> {
  %a = memref.alloc() {alignment = 128} : memref<512xi64>
  linalg.mul ins(%in, %in : memref<512xi64>, memref<512xi64>) outs(%a : memref<512xi64>)
  %b = memref.alloc() : memref<512xi64>
  linalg.add ins(%a, %a : memref<512xi64>, memref<512xi64>) outs(%b : memref<512xi64>)
  return %b : memref<512xi64>
}

// A caller elsewhere owns each result, so it gets copies of an argument and of a global.
// CHECK:      func.func @both(
// CHECK-COUNT-2: memref.copy
// CHECK-NEXT: return{{$}}
func.func @both(%in: memref<512xi64>) -> (memref<512xi64>, memref<512xi64>) {
  %table = memref.get_global @table : memref<512xi64>
  return %in, %table : memref<512xi64>, memref<512xi64>
}

// The size of a result is its caller's concern.
// CHECK: func.func @sevens(%n: index, %{{.*}}: memref<?xi64>
func.func @sevens(%n: index) -> memref<?xi64> {
  %seven = arith.constant 7 : i64
  %a = memref.alloc(%n) : memref<?xi64>
  linalg.fill ins(%seven : i64) outs(%a : memref<?xi64>)
  return %a : memref<?xi64>
}

// Within the module the global stays a result, since @main writes to it.
func.func private @table_and_ramp() -> (memref<512xi64>, memref<512xi64>) {
  %table = memref.get_global @table : memref<512xi64>
  %ramp = memref.alloc() : memref<512xi64>
  affine.for %i = 0 to 512 {
    %x = arith.index_cast %i : index to i64
    affine.store %x, %ramp[%i] : memref<512xi64>
  }
  return %table, %ramp : memref<512xi64>, memref<512xi64>
}

// CHECK: func.func @main
func.func @main() -> i64 {
  %c9 = arith.constant 9 : index
  %n = arith.constant 300 : index
  %table, %ramp = call @table_and_ramp() : () -> (memref<512xi64>, memref<512xi64>)
  %squares = call @square_and_double(%ramp) : (memref<512xi64>) -> memref<512xi64>
  %sevens = call @sevens(%n) : (index) -> memref<?xi64>
  %x = memref.load %squares[%c9] : memref<512xi64>
  memref.store %x, %table[%c9] : memref<512xi64>
  %again = memref.get_global @table : memref<512xi64>
  %y = memref.load %again[%c9] : memref<512xi64>
  %z = memref.load %sevens[%c9] : memref<?xi64>
  %sum = arith.addi %y, %z : i64
  return %sum : i64
}
