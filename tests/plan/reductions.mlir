// A reduction between tenants gets a function whose output LLVM knows to be apart from its inputs.
// RUN: tenure-opt %s --plan-memory=report=false > %t
// RUN: FileCheck %s < %t
// RUN: %run-checked %s --plan-memory
// RUN: tenure check --strict %t
// RUN: mlir-opt-22 %t --convert-linalg-to-loops --expand-strided-metadata --lower-affine \
// RUN:   --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-translate-22 --mlir-to-llvmir | FileCheck %s --check-prefix=LLVM
// RUN: tenure-opt %s --plan-memory=outline-reductions=false | not grep _kernel
// AT-MOST: leaks=0

// LLVM: define internal void @main_kernel(ptr %0, ptr noalias %1)
// LLVM: define internal void @main_kernel1(ptr %0, i64 %1, ptr noalias %2, i64 %3, i64 %4)

!m = memref<32x32xi64>
!rows = memref<?x32xi64, strided<[32, 1], offset: 64>>
#same = affine_map<(i, k) -> (i, k)>
#row = affine_map<(i, k) -> (i)>
memref.global @rows : memref<index> = dense<30>

// CHECK:      @main_kernel(%a: !m, %b: !m {llvm.noalias})
// CHECK-NEXT: linalg.matmul
// CHECK:      @main_kernel1(
// CHECK:      memref.reinterpret_cast
// CHECK:      @main()
// CHECK:      call @main_kernel(%a, %b)
// CHECK:      call @main_kernel1(

// An input that may be the output gets no promise.
// CHECK:      linalg.matmul ins(%either, %a
func.func @main() -> i64 {
  %c3 = arith.constant 3 : index
  %k2 = arith.constant 2 : i64
  %at = memref.get_global @rows : memref<index>
  %n = memref.load %at[] : memref<index>
  %weight = arith.index_cast %n : index to i64
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %sums = memref.alloc() : memref<32xi64>
  linalg.fill ins(%weight : i64) outs(%a : !m)
  linalg.fill ins(%k2 : i64) outs(%b : !m)
  linalg.fill ins(%k2 : i64) outs(%sums : memref<32xi64>)
  linalg.matmul ins(%a, %a : !m, !m) outs(%b : !m)
  %part = memref.subview %b[2, 0] [%n, 32] [1, 1] : !m to !rows
  %some = memref.subview %sums[1] [%n] [1] : memref<32xi64> to memref<?xi64, strided<[1], offset: 1>>
  linalg.generic {indexing_maps = [#same, #row], iterator_types = ["parallel", "reduction"]}
      ins(%part : !rows) outs(%some : memref<?xi64, strided<[1], offset: 1>>) {
  ^bb0(%x: i64, %sum: i64):
    %scaled = arith.muli %x, %weight : i64
    %doubled = arith.muli %sum, %k2 : i64
    %new = arith.addi %doubled, %scaled : i64
    linalg.yield %new : i64
  }
  %is_many = arith.cmpi sgt, %n, %c3 : index
  %either = arith.select %is_many, %a, %b : !m
  linalg.matmul ins(%either, %a : !m, !m) outs(%b : !m)
  %x = memref.load %sums[%c3] : memref<32xi64>
  %y = memref.load %b[%c3, %c3] : !m
  %r = arith.addi %x, %y : i64
  return %r : i64
}
