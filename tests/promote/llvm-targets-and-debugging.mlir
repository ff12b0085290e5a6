// What a run on one machine cannot show: other targets, alignments, exceptions and variables.
// RUN: tenure-opt --sroa --mem2reg --split-input-file %s -o %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt --split-input-file %t -o /dev/null

// On a big-endian target, the first byte is the highest.
// CHECK-LABEL: @big_endian
// CHECK: %[[BY:.*]] = llvm.mlir.constant(24 : i32)
// CHECK: llvm.lshr %x, %[[BY]]
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {
  module {
    llvm.func @big_endian(%x: i32) -> i8 {
      %one = llvm.mlir.constant(1 : i32) : i32
      %v = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      llvm.store %x, %v : i32, !llvm.ptr
      %r = llvm.load %v : !llvm.ptr -> i8
      llvm.return %r : i8
    }
  }
}

// -----

// With 4-byte pointers and an i64 that is aligned to 4, the second member is at byte 4.
// CHECK-LABEL: @from_a_spec
// CHECK: llvm.return %x
!pair = !llvm.struct<(ptr, i64)>
module attributes {dlti.dl_spec = #dlti.dl_spec<
    #dlti.dl_entry<!llvm.ptr, dense<[32, 32, 32]> : vector<3xi64>>,
    #dlti.dl_entry<i64, dense<[32, 64]> : vector<2xi64>>>} {
  llvm.func @from_a_spec(%x: i64) -> i64 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %v = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
    %member = llvm.getelementptr %v[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
    %byte = llvm.getelementptr %v[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %x, %member : i64, !llvm.ptr
    %r = llvm.load %byte : !llvm.ptr -> i64
    llvm.return %r : i64
  }
}

// -----

// CHECK-LABEL: @from_a_string
// CHECK: llvm.return %x
!pair = !llvm.struct<(ptr, f64)>
module attributes {llvm.data_layout = "e-m:e-p:32:32-p270:32:32-f64:32:64-n8:16:32-S128"} {
  llvm.func @from_a_string(%x: f64) -> f64 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %v = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
    %member = llvm.getelementptr %v[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
    %byte = llvm.getelementptr %v[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %x, %member : f64, !llvm.ptr
    %r = llvm.load %byte : !llvm.ptr -> f64
    llvm.return %r : f64
  }
}

// -----

// An entry, a key and a value may each be an alias. The member is at byte 4, highest byte first.
// CHECK-LABEL: @through_aliases
// CHECK-NOT: alloca
// CHECK: %[[BY:.*]] = llvm.mlir.constant(56 : i64)
// CHECK: llvm.lshr %x, %[[BY]]
!long = i64
#big = "big"
#four = dense<[32, 64]> : vector<2xi64>
#order = #dlti.dl_entry<"dlti.endianness", #big>
#spec = #dlti.dl_spec<#order, #dlti.dl_entry<!long, #four>>
!pair = !llvm.struct<(i32, i64)>
module attributes {dlti.dl_spec = #spec} {
  llvm.func @through_aliases(%x: i64) -> i8 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %v = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
    %member = llvm.getelementptr %v[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
    %byte = llvm.getelementptr %v[4] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %x, %member : i64, !llvm.ptr
    %r = llvm.load %byte : !llvm.ptr -> i8
    llvm.return %r : i8
  }
}

// -----

// If a layout cannot be read, only a slot that needs no sizes goes.
// CHECK-LABEL: @unread_layout
// CHECK-NOT: %plain
// CHECK: %punned = llvm.alloca
// CHECK: llvm.store %x, %punned
module attributes {dlti.dl_spec = #dlti.dl_spec<i32 = dense<0x20> : vector<2xi64>>} {
  llvm.func @unread_layout(%x: i32) -> i8 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %plain = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    %punned = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %x, %plain : i32, !llvm.ptr
    %y = llvm.load %plain : !llvm.ptr -> i32
    llvm.store %y, %punned : i32, !llvm.ptr
    %r = llvm.load %punned : !llvm.ptr -> i8
    llvm.return %r : i8
  }
}

// -----

// The ends of a copy have only the alignment that it promises, and padding is copied too.
// CHECK-LABEL: @copies
// CHECK-NOT: alloca
// CHECK: llvm.load %from {alignment = 1 : i64} : !llvm.ptr -> i16
// CHECK: llvm.load %{{.*}} {alignment = 1 : i64} : !llvm.ptr -> i16
// CHECK: llvm.load %{{.*}} {alignment = 1 : i64} : !llvm.ptr -> f32
// CHECK: llvm.store %{{.*}}, %to {alignment = 8 : i64} : i16
// CHECK: llvm.store %{{.*}} {alignment = 2 : i64} : i16
// CHECK: llvm.store %{{.*}} {alignment = 4 : i64} : f32
llvm.func @copies(%from: !llvm.ptr, %to: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(8 : i32) : i32
  %v = llvm.alloca %one x !llvm.struct<(i16, f32)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy"(%v, %from, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memcpy"(%to, %v, %size) <{isVolatile = false, arg_attrs = [{llvm.align = 8}, {}, {}]}>
    : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.return
}

// -----

// Markers go with the slot, and no other thread can see an atomic access to it.
// CHECK-LABEL: @markers
// CHECK-NEXT: llvm.mlir.constant
// CHECK-NEXT: llvm.return %x
llvm.func @markers(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %v = llvm.alloca %one x i32 : (i32) -> !llvm.ptr<5>
  %flat = llvm.addrspacecast %v : !llvm.ptr<5> to !llvm.ptr
  llvm.intr.lifetime.start %v : !llvm.ptr<5>
  llvm.store %x, %flat atomic seq_cst {alignment = 4} : i32, !llvm.ptr
  %since = llvm.intr.invariant.start 4, %flat : !llvm.ptr
  %laundered = llvm.intr.launder.invariant.group %flat : !llvm.ptr
  %r = llvm.load %laundered : !llvm.ptr -> i32
  llvm.intr.invariant.end %since, 4, %flat : !llvm.ptr
  llvm.intr.lifetime.end %v : !llvm.ptr<5>
  llvm.return %r : i32
}

// -----

#file = #llvm.di_file<"a.c" in "">
#function = #llvm.di_subprogram<scope = #file, name = "f">
#state = #llvm.di_local_variable<scope = #function, name = "state">
#pair = #llvm.di_local_variable<scope = #function, name = "pair">
llvm.func @personality(...) -> i32
llvm.func @work() -> i32

// A variable follows its value through stores and merges, but a landing pad stays first.
// CHECK-LABEL: @exceptions
// CHECK: llvm.intr.dbg.value #state = %x
// CHECK-NEXT: llvm.invoke @work() to ^second unwind ^caught(%x : i32)
// CHECK: llvm.intr.dbg.value #state = %a
// CHECK-NEXT: llvm.invoke @work() to ^done unwind ^caught(%a : i32)
// CHECK: ^caught(%[[V:.*]]: i32):
// CHECK-NEXT: llvm.landingpad
// CHECK-NEXT: llvm.intr.dbg.value #state = %[[V]]
llvm.func @exceptions(%x: i32) -> i32 attributes {personality = @personality} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %v = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #state = %v : !llvm.ptr
  llvm.store %x, %v : i32, !llvm.ptr
  %a = llvm.invoke @work() to ^second unwind ^caught : () -> i32
^second:
  llvm.store %a, %v : i32, !llvm.ptr
  %b = llvm.invoke @work() to ^done unwind ^caught : () -> i32
^done:
  llvm.return %b : i32
^caught:
  %error = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  %r = llvm.load %v : !llvm.ptr -> i32
  llvm.return %r : i32
}

// CHECK-LABEL: @fragments
// CHECK: llvm.intr.dbg.value #pair #llvm.di_expression<[DW_OP_LLVM_fragment(64, 32)]> = %x : i32
// CHECK: llvm.intr.dbg.value #state = %undefined{{.*}} : !llvm.ptr
llvm.func @fragments(%x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %v = llvm.alloca %one x !llvm.struct<(i64, i32)> : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #pair = %v : !llvm.ptr
  %member = llvm.getelementptr %v[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i64, i32)>
  llvm.store %x, %member : i32, !llvm.ptr
  llvm.intr.dbg.value #state = %v : !llvm.ptr
  llvm.return
}
