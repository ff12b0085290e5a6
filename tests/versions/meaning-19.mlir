// MLIR 19 turns its own ops into loops, which MLIR 22 can run.
// RUN: mlir-opt-19 %s --convert-linalg-to-loops | mlir-opt-22 --canonicalize -o %t.before
// RUN: tenure-opt %s --tenure-pipeline -o %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-19 %t --convert-linalg-to-loops -o %t.after
// DEFINE: %{run} = mlir-opt-22 --expand-strided-metadata --lower-affine --convert-scf-to-cf \
// DEFINE:   --convert-to-llvm --reconcile-unrealized-casts | mlir-runner -e main --entry-point-result=i64
// RUN: cat %t.before | %{run} | FileCheck %s --check-prefix=RESULT
// RUN: cat %t.after | %{run} | FileCheck %s --check-prefix=RESULT

// The squares less the source are [[0, 2], [6, 12]], and their transpose times the source is
// [[18, 24], [38, 52]].
// RESULT: {{^}}38{{$}}

// CHECK: memref.assume_alignment
// CHECK-NOT: linalg.copy
// CHECK: linalg.matmul_transpose_a
memref.global "private" constant @source : memref<2x2xi64> = dense<[[1, 2], [3, 4]]> {alignment = 16}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %source = memref.get_global @source : memref<2x2xi64>
  %copy = memref.alloc() : memref<2x2xi64>
  linalg.copy ins(%source : memref<2x2xi64>) outs(%copy : memref<2x2xi64>)
  %squares = memref.alloc() : memref<2x2xi64>
  linalg.map ins(%copy : memref<2x2xi64>) outs(%squares : memref<2x2xi64>) (%x: i64) {
    %square = arith.muli %x, %x : i64
    linalg.yield %square : i64
  }
  %less = memref.alloc() : memref<2x2xi64>
  linalg.elemwise_binary {fun = #linalg.binary_fn<sub>}
    ins(%squares, %source : memref<2x2xi64>, memref<2x2xi64>) outs(%less : memref<2x2xi64>)
  %product = memref.alloc() {alignment = 64} : memref<2x2xi64>
  memref.assume_alignment %product, 64 : memref<2x2xi64>
  linalg.map outs(%product : memref<2x2xi64>) () {
    linalg.yield %zero : i64
  }
  linalg.matmul_transpose_a ins(%less, %source : memref<2x2xi64>, memref<2x2xi64>)
    outs(%product : memref<2x2xi64>)
  %result = memref.load %product[%c1, %c0] : memref<2x2xi64>
  return %result : i64
}
