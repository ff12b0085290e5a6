// An unranked memref's descriptor is on the stack. No pass lets it pile up, or uses one that ended.
// RUN: tenure-opt %s --canonicalize --cse --loop-invariant-code-motion | FileCheck %s
// RUN: %run-checked %s --canonicalize --cse --loop-invariant-code-motion

!any = memref<*xi64>
!part = memref<?xi64, strided<[1]>>

func.func private @size_of(%m: !any) -> index {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : !any
  %cell = memref.get_global @calls : memref<index>
  memref.store %size, %cell[] : memref<index>
  return %size : index
}

memref.global @calls : memref<index> = dense<0>

// CHECK-LABEL: @scoped(
// CHECK:      memref.alloca_scope ->
// CHECK-NEXT: memref.dim
// CHECK:      memref.alloca_scope ->
// CHECK-NEXT: memref.cast
func.func private @scoped(%m: memref<4xi64>, %n: index, %axis: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%outer = %c0) -> index {
    %bit = arith.andi %i, %c1 : index
    %part = memref.subview %m[0] [%bit] [1] : memref<4xi64> to !part
    %some = scf.for %j = %c0 to %c2 step %c1 iter_args(%inner = %outer) -> index {
      %size = memref.alloca_scope -> i64 {
        %any = memref.cast %part : !part to !any
        %found = func.call @size_of(%any) : (!any) -> index
        %wide = arith.index_cast %found : index to i64
        memref.alloca_scope.return %wide : i64
      }
      %again = memref.alloca_scope -> i64 {
        %found = memref.dim %part, %axis : !part
        %wide = arith.index_cast %found : index to i64
        memref.alloca_scope.return %wide : i64
      }
      %added = arith.addi %size, %again : i64
      %both = arith.index_cast %added : i64 to index
      %next = arith.addi %inner, %both : index
      scf.yield %next : index
    }
    scf.yield %some : index
  }
  return %all : index
}

// CHECK-LABEL: @never_made(
// CHECK:      scf.for %j
// CHECK-NEXT: memref.cast
func.func private @never_made(%m: memref<4xi64>, %n: index, %none: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %bit = arith.andi %i, %c1 : index
    %part = memref.subview %m[0] [%bit] [1] : memref<4xi64> to !part
    scf.for %j = %c0 to %none step %c1 {
      %any = memref.cast %part : !part to !any
      func.call @size_of(%any) : (!any) -> index
    }
  }
  return
}

// CHECK-LABEL: @restored(
// CHECK:      llvm.intr.stackrestore
// CHECK-NEXT: %second = memref.cast %m
// CHECK-NEXT: %third = memref.cast %back
func.func private @restored(%m: memref<4xi64>) -> index {
  %top = llvm.intr.stacksave : !llvm.ptr
  %first = memref.cast %m : memref<4xi64> to !any
  %back = memref.cast %first : !any to memref<?xi64>
  llvm.intr.stackrestore %top : !llvm.ptr
  %second = memref.cast %m : memref<4xi64> to !any
  %third = memref.cast %back : memref<?xi64> to !any
  %x = call @size_of(%second) : (!any) -> index
  %y = call @size_of(%third) : (!any) -> index
  %sum = arith.addi %x, %y : index
  return %sum : index
}

// Either operand may be poison where the loop takes no iteration.
// CHECK-LABEL: @maybe_poison(
// CHECK:      scf.for
// CHECK-NEXT: scf.if
// CHECK:      memref.extract_aligned_pointer_as_index
func.func private @maybe_poison(%n: index, %end: index, %c: i1, %m: !any) -> index {
  %all = scf.for %i = %n to %end step %n iter_args(%sum = %n) -> index {
    %x = scf.if %c -> index {
      %twice = arith.addi %n, %n : index
      %pair:2 = arith.addui_extended %c, %c : i1, i1
      %either = arith.select %pair#1, %twice, %n : index
      scf.yield %either : index
    } else {
      scf.yield %n : index
    }
    %address = memref.extract_aligned_pointer_as_index %m : !any -> index
    %y = arith.addi %x, %address : index
    %next = arith.addi %sum, %y : index
    scf.yield %next : index
  }
  return %all : index
}

func.func @main() -> i64 {
  %none = arith.constant 0 : index
  %many = arith.constant 400000 : index
  %m = memref.alloca() : memref<4xi64>
  call @never_made(%m, %many, %none) : (memref<4xi64>, index, index) -> ()
  %x = call @scoped(%m, %many, %none) : (memref<4xi64>, index, index) -> index
  %y = call @restored(%m) : (memref<4xi64>) -> index
  %sum = arith.addi %x, %y : index
  %r = arith.index_cast %sum : index to i64
  return %r : i64
}
