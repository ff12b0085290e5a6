// A copy moves the padding of its elements too, and a view of the same bytes can see that.
// RUN: %run-checked %s --eliminate-copies --buffer-deallocation-pipeline
// RUN: %run-checked %s --sroa --mem2reg --buffer-deallocation-pipeline
// RUN: %run-checked %s --tenure-pipeline
!every_other = memref<2xi24, strided<[2]>>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %mark = arith.constant 77 : i8
  %zero = arith.constant 0 : i8
  %bytes = memref.alloc() : memref<16xi8>
  linalg.fill ins(%mark : i8) outs(%bytes : memref<16xi8>)
  %one = memref.view %bytes[%c0][] : memref<16xi8> to memref<1xi24>
  %all = memref.view %bytes[%c0][] : memref<16xi8> to memref<4xi24>
  %two = memref.subview %all[0] [2] [2] : memref<4xi24> to !every_other

  %heap = memref.alloc() : memref<1xi24>
  memref.copy %one, %heap : memref<1xi24> to memref<1xi24>
  memref.store %zero, %bytes[%c3] : memref<16xi8>
  memref.copy %heap, %one : memref<1xi24> to memref<1xi24>

  %slot = memref.alloca() : memref<1xi24>
  memref.copy %one, %slot : memref<1xi24> to memref<1xi24>
  memref.store %zero, %bytes[%c3] : memref<16xi8>
  memref.copy %slot, %one : memref<1xi24> to memref<1xi24>

  %gathered = memref.alloc() : memref<2xi24>
  memref.copy %two, %gathered : !every_other to memref<2xi24>
  memref.store %zero, %bytes[%c3] : memref<16xi8>
  memref.copy %gathered, %two : memref<2xi24> to !every_other

  %padding = memref.load %bytes[%c3] : memref<16xi8>
  %result = arith.extui %padding : i8 to i64
  return %result : i64
}
