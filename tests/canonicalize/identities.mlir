// RUN: tenure-opt --canonicalize %s | FileCheck %s
// RUN: tenure-opt --canonicalize %s | mlir-opt-22 -o %t

// CHECK-LABEL: @integers
// CHECK-NEXT:  %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT:  %true = arith.constant true
// CHECK-NEXT:  return %x, %x, %c0_i32, %x, %true, %y, %p, %v :
func.func @integers(%x: i32, %y: i32, %p: i1, %v: vector<4xi8>)
    -> (i32, i32, i32, i32, i1, i32, i1, vector<4xi8>) {
  %one = arith.constant 1 : i32
  %times = arith.muli %one, %x : i32
  %sum = arith.addi %x, %y : i32
  %back = arith.subi %sum, %y : i32
  %none = arith.xori %x, %back : i32
  %wide = arith.extsi %x : i32 to i64
  %narrow = arith.trunci %wide : i64 to i32
  %same = arith.cmpi sle, %x, %narrow : i32
  %chosen = arith.select %same, %y, %x : i32
  %no = arith.cmpi ne, %x, %x : i32
  %truth = arith.select %p, %same, %no : i1
  %both = arith.andi %v, %v : vector<4xi8>
  return %times, %back, %none, %narrow, %same, %chosen, %truth, %both
    : i32, i32, i32, i32, i1, i32, i1, vector<4xi8>
}

// CHECK-LABEL: @only_look_like_identities
// CHECK:       arith.trunci
// CHECK-NEXT:  arith.extsi
// CHECK-NEXT:  arith.index_cast
// CHECK-NEXT:  arith.index_cast
// CHECK-NEXT:  %plus = arith.addf %f, %zero
// CHECK-NEXT:  %times = arith.mulf %f, %zero
// CHECK-NEXT:  %minus = arith.subf %f, %f
// CHECK-NEXT:  return %wide, %again, %plus, %times, %minus, %f :
func.func @only_look_like_identities(%x: i64, %i: index, %f: f32) -> (i64, index, f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %negative_zero = arith.constant -0.0 : f32
  %narrow = arith.trunci %x : i64 to i32
  %wide = arith.extsi %narrow : i32 to i64
  %short = arith.index_cast %i : index to i32
  %again = arith.index_cast %short : i32 to index
  %plus = arith.addf %f, %zero : f32
  %times = arith.mulf %f, %zero : f32
  %minus = arith.subf %f, %f : f32
  %neutral = arith.addf %f, %negative_zero : f32
  return %wide, %again, %plus, %times, %minus, %neutral : i64, index, f32, f32, f32, f32
}

// The index dialect folds only what holds for 32 bits too, and makes its own constants.
// CHECK-LABEL: @any_index_width
// CHECK:       index.constant 4294967298
// CHECK-NEXT:  index.divu
// CHECK-NEXT:  index.cmp
// CHECK-NEXT:  index.castu
func.func @any_index_width() -> (index, index, i1, i64) {
  %big = index.constant 4294967296
  %two = index.constant 2
  %sum = index.add %big, %two
  %half = index.divu %big, %two
  %less = index.cmp ult(%big, %two)
  %bits = index.castu %big : index to i64
  return %sum, %half, %less, %bits : index, index, i1, i64
}

// CHECK-LABEL: @shapes
// CHECK-NOT:   memref.
// CHECK:       %loaded = memref.load %m[%c0, %c0] : memref<4x?xf32>
// CHECK-NEXT:  return %c4, %n, %c2, %loaded, %m :
func.func @shapes(%m: memref<4x?xf32>, %k: index, %n: index) -> (index, index, index, f32, memref<4x?xf32>) {
  %c0 = arith.constant 0 : index
  %vague = memref.cast %m : memref<4x?xf32> to memref<?x?xf32>
  %rows = memref.dim %vague, %c0 : memref<?x?xf32>
  %rank = memref.rank %m : memref<4x?xf32>
  %local = memref.alloca(%k, %n) : memref<?x3x?xf32>
  %size = memref.dim %local, %rank : memref<?x3x?xf32>
  %loaded = memref.load %vague[%c0, %c0] : memref<?x?xf32>
  %back = memref.cast %vague : memref<?x?xf32> to memref<4x?xf32>
  memref.copy %back, %m : memref<4x?xf32> to memref<4x?xf32>
  return %rows, %size, %rank, %loaded, %back : index, index, index, f32, memref<4x?xf32>
}

// CHECK-LABEL: @maps
// CHECK-NEXT:  arith.constant -4 :
// CHECK-NEXT:  arith.constant -3 :
// CHECK-NEXT:  arith.constant 1 :
// CHECK-NEXT:  return %c-4, %c-3, %c1, %n :
func.func @maps(%n: index) -> (index, index, index, index) {
  %x = arith.constant -7 : index
  %floor = affine.min affine_map<(d0) -> (d0 floordiv 2, 5)>(%x)
  %ceil = affine.max affine_map<(d0) -> (d0 ceildiv 2, d0)>(%x)
  %mod = affine.apply affine_map<(d0)[s0] -> (s0 mod 2)>(%n)[%x]
  %same = affine.apply affine_map<(d0)[s0] -> (d0)>(%n)[%x]
  return %floor, %ceil, %mod, %same : index, index, index, index
}

// Nothing from another dialect appears in llvm code.
// CHECK-LABEL: @lowered
// CHECK-NEXT:  %c4_i64 = llvm.mlir.constant(4 : i64) : i64
// CHECK-NEXT:  llvm.cond_br %p, ^a, ^c
// CHECK:       llvm.br ^c
// CHECK:       llvm.return %c4_i64
llvm.func @lowered(%p: i1) -> i64 {
  %two = llvm.mlir.constant(2 : index) : i64
  %four = llvm.mul %two, %two : i64
  llvm.cond_br %p, ^a, ^c
^a:
  llvm.call @effect() : () -> ()
  llvm.switch %four : i64, ^b [4: ^c]
^b:
  llvm.return %two : i64
^c:
  llvm.return %four : i64
}
llvm.func @effect()
