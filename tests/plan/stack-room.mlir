// Only a buffer that is sure to become values is free of the limit, and padding counts against it.
// RUN: tenure-opt %s --promote-buffers-to-stack='take=values max-total-size-in-bytes=1024' \
// RUN:   | FileCheck %s

// CHECK-LABEL:   func.func @out_of_bounds_on_one_path
// CHECK-COUNT-1: memref.alloca()
// CHECK-NEXT:    memref.alloc()
func.func @out_of_bounds_on_one_path(%c: i1, %x: i8) {
  %end = arith.constant 1000 : index
  %a = memref.alloc() : memref<1000xi8>
  %b = memref.alloc() : memref<1000xi8>
  scf.if %c {
    memref.store %x, %a[%end] : memref<1000xi8>
    affine.store %x, %b[1000] : memref<1000xi8>
  }
  return
}

// CHECK-LABEL:   func.func @padded
// CHECK-COUNT-1: memref.alloca()
// CHECK-NEXT:    memref.alloc()
func.func @padded() {
  %a = memref.alloc() {alignment = 512} : memref<513xi8>
  %b = memref.alloc() {alignment = 256} : memref<300xi8>
  memref.copy %a, %a : memref<513xi8> to memref<513xi8>
  memref.copy %b, %b : memref<300xi8> to memref<300xi8>
  return
}
