// LLVM's own verifier and optimiser judge what mlir-opt cannot: exceptions, poison and offsets.
// RUN: tenure-opt --sroa --mem2reg %s -o %t
// RUN: FileCheck %s --check-prefix=GONE < %t
// RUN: mlir-translate --mlir-to-llvmir %t | opt -S -passes=instcombine | FileCheck %s
// GONE-NOT: alloca

llvm.func @work() -> i32
llvm.func @personality(...) -> i32

// The call has no result where it has unwound, even by way of a second slot.
// CHECK-LABEL: @unset_after_unwinding
// CHECK: phi i32
llvm.func @unset_after_unwinding() -> i32 attributes {personality = @personality} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %first = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %second = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %a = llvm.invoke @work() to ^returned unwind ^caught : () -> i32
^returned:
  llvm.store %a, %first : i32, !llvm.ptr
  %b = llvm.load %first : !llvm.ptr -> i32
  llvm.store %b, %second : i32, !llvm.ptr
  llvm.br ^done
^caught:
  %error = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.br ^done
^done:
  %r = llvm.load %second : !llvm.ptr -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: @written_over_poison
// CHECK-NEXT: ret i32 7
llvm.func @written_over_poison() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %seven = llvm.mlir.constant(7 : i32) : i32
  %poison = llvm.mlir.poison : i64
  %v = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  llvm.store %poison, %v : i64, !llvm.ptr
  llvm.store %seven, %v : i32, !llvm.ptr
  %r = llvm.load %v : !llvm.ptr -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: @poison_next_door
// CHECK-NEXT: ret i32 7
llvm.func @poison_next_door() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %seven = llvm.mlir.constant(7 : i64) : i64
  %poison = llvm.mlir.poison : i32
  %v = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  %high = llvm.getelementptr %v[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %seven, %v : i64, !llvm.ptr
  llvm.store %poison, %high : i32, !llvm.ptr
  %r = llvm.load %v : !llvm.ptr -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: @a_lane_may_be_poison
// CHECK: freeze
llvm.func @a_lane_may_be_poison(%lanes: vector<2xi32>) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %v = llvm.alloca %one x vector<2xi32> : (i32) -> !llvm.ptr
  llvm.store %lanes, %v : vector<2xi32>, !llvm.ptr
  %r = llvm.load %v : !llvm.ptr -> i32
  llvm.return %r : i32
}

// In an array these would be 4 bytes apart.
// CHECK-LABEL: @lanes_have_no_padding
// CHECK-NEXT: ret i24 %0
llvm.func @lanes_have_no_padding(%x: i24) -> i24 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %v = llvm.alloca %one x vector<4xi24> : (i32) -> !llvm.ptr
  %lane = llvm.getelementptr %v[0, 1] : (!llvm.ptr) -> !llvm.ptr, vector<4xi24>
  %byte = llvm.getelementptr %v[3] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %lane : i24, !llvm.ptr
  %r = llvm.load %byte : !llvm.ptr -> i24
  llvm.return %r : i24
}
