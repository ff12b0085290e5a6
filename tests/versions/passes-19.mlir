// The text shows no version, so the passes keep to what all of them read.
// RUN: tenure-opt %s --tenure-pipeline -o %t
// RUN: mlir-opt-19 %t -o %t.19
// RUN: mlir-opt-22 %t -o %t.22
// RUN: FileCheck %s --check-prefix=ANY < %t
// RUN: tenure-opt %s --tenure-pipeline --mlir-version=19 | diff - %t
// RUN: %run-checked %s --tenure-pipeline

// Told the version, they use what it has.
// RUN: tenure-opt %s --tenure-pipeline --mlir-version=22 | FileCheck %s --check-prefix=NEWEST
// RUN: %run-checked %s --tenure-pipeline --mlir-version=22

// ANY-LABEL: func @broadcast
// ANY-NOT: memref.alloc
// ANY: linalg.matmul {{.*}} strided<[?, 1]>>
// NEWEST-LABEL: func @broadcast
// NEWEST: linalg.matmul {{.*}} strided<[0, 1]>>
func.func @broadcast(%w: memref<4x4xi64>, %out: memref<4x4xi64>) {
  %row = memref.get_global @row : memref<4xi64>
  %rows = memref.alloc() : memref<4x4xi64>
  linalg.broadcast ins(%row : memref<4xi64>) outs(%rows : memref<4x4xi64>) dimensions = [0]
  linalg.matmul ins(%rows, %w : memref<4x4xi64>, memref<4x4xi64>) outs(%out : memref<4x4xi64>)
  return
}

// With the scalar in it, the body would have to be written out, and versions differ on its arguments.
// ANY-LABEL: func @scalar
// ANY: linalg.map { arith.addi }
// NEWEST-LABEL: func @scalar
// NEWEST-NOT: linalg.fill
// NEWEST: linalg.map ins({{.*}}) (%{{[^ ]*}}: i64, %{{[^ ]*}}: i64) {
func.func @scalar(%a: memref<4xi64>, %x: i64, %out: memref<4xi64>) {
  %filled = memref.alloc() : memref<4xi64>
  linalg.fill ins(%x : i64) outs(%filled : memref<4xi64>)
  linalg.map { arith.addi } ins(%a, %filled : memref<4xi64>, memref<4xi64>) outs(%out : memref<4xi64>)
  return
}

memref.global "private" constant @row : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func @main() -> i64 {
  %three = arith.constant 3 : i64
  %i = arith.constant 2 : index
  %row = memref.get_global @row : memref<4xi64>
  %sum = memref.alloca() : memref<4xi64>
  %w = memref.alloca() : memref<4x4xi64>
  %out = memref.alloca() : memref<4x4xi64>
  linalg.fill ins(%three : i64) outs(%w : memref<4x4xi64>)
  linalg.fill ins(%three : i64) outs(%out : memref<4x4xi64>)
  call @scalar(%row, %three, %sum) : (memref<4xi64>, i64, memref<4xi64>) -> ()
  call @broadcast(%w, %out) : (memref<4x4xi64>, memref<4x4xi64>) -> ()
  %x = memref.load %out[%i, %i] : memref<4x4xi64>
  %y = memref.load %sum[%i] : memref<4xi64>
  %result = arith.muli %x, %y : i64
  return %result : i64
}
