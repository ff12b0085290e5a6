// What MLIR makes of parallel loops is read and written in custom form, and stays valid.
// RUN: mlir-opt-22 %s --convert-scf-to-openmp=num-threads=2 -o %t
// RUN: %roundtrip %t
// RUN: tenure-opt %t --tenure-pipeline | tee %t.out | FileCheck %s --implicit-check-not='"omp.'
// RUN: mlir-opt-22 %t.out -o /dev/null

// CHECK: omp.wsloop reduction(@{{.*}} : !llvm.ptr, !llvm.ptr) {
// CHECK-NEXT: omp.loop_nest ({{.*}}, {{.*}}) : index = {{.*}} collapse(2) {
func.func @reduce(%m: memref<?x?xf32>, %n: index, %x: f32, %k: i32) -> (f32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum, %most = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1) init (%x, %k) -> (f32, i32) {
    %v = memref.load %m[%i, %j] : memref<?x?xf32>
    %w = arith.fptosi %v : f32 to i32
    scf.reduce(%v, %w : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      %c = arith.addf %a, %b : f32
      scf.reduce.return %c : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      %more = arith.cmpi sgt, %a, %b : i32
      %c = arith.select %more, %a, %b : i32
      scf.reduce.return %c : i32
    }
  }
  return %sum, %most : f32, i32
}

// CHECK-LABEL: func @nested
// CHECK: omp.loop_nest
// CHECK: memref.alloc(
// CHECK: omp.loop_nest
// CHECK: omp.terminator
// CHECK: memref.dealloc
func.func @nested(%m: memref<?xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %row = memref.alloc(%n) : memref<?xf32>
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      memref.store %x, %row[%j] : memref<?xf32>
    }
    %v = memref.load %row[%i] : memref<?xf32>
    memref.store %v, %m[%i] : memref<?xf32>
  }
  return
}
