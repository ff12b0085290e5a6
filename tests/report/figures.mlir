// RUN: %tenure report %s --function=straight | FileCheck %s --check-prefix=STRAIGHT
// STRAIGHT:      figures.mlir: @straight
// STRAIGHT:      memory peak in bytes least possible allocations
// STRAIGHT-NEXT: heap 3.00 KiB 3072 2.00 KiB 3
// STRAIGHT-NEXT: stack 16 B 16 - 1
// STRAIGHT-NEXT: globals 40 B 40 - 1
// STRAIGHT-NEXT: copies: 2
// STRAIGHT-NOT:  note
// STRAIGHT:      Largest buffers at the peak, on line [[#@LINE+10]]:
// STRAIGHT-NEXT: 1.00 KiB line [[#@LINE+6]] %a = memref.alloc() : memref<256xf32>
memref.global @table : memref<10xi32>
func.func @straight() {
  %slot = memref.alloca() : memref<4xf32>
  %n = arith.constant 256 : index
  // A constant operand is as good as a static size.
  %a = memref.alloc() : memref<256xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  memref.copy %a, %b : memref<256xf32> to memref<?xf32>
  %c = bufferization.clone %b : memref<?xf32> to memref<?xf32>
  memref.dealloc %a : memref<256xf32>
  return
}

// A flag that is computed from the condition frees the buffer on just the paths that made it.
// RUN: %tenure report %s --function=flags | FileCheck %s --check-prefix=FLAGS
// FLAGS: heap <= 100 B 100
// FLAGS: note: the peak of heap is a bound
func.func @flags(%c: i1, %given: memref<100xi8>) {
  %yes = arith.constant true
  %owns = arith.xori %c, %yes : i1
  %any = scf.if %c -> memref<100xi8> {
    scf.yield %given : memref<100xi8>
  } else {
    %new = memref.alloc() : memref<100xi8>
    scf.yield %new : memref<100xi8>
  }
  bufferization.dealloc (%any : memref<100xi8>) if (%owns)
  %next = memref.alloc() : memref<60xi8>
  return
}

// A path that skips the free counts.
// RUN: %tenure report %s --function=leak | FileCheck %s --check-prefix=LEAK
// LEAK: heap <= 160 B 160
func.func @leak(%c: i1) {
  %a = memref.alloc() : memref<100xi8>
  cf.cond_br %c, ^free, ^next
^free:
  memref.dealloc %a : memref<100xi8>
  cf.br ^next
^next:
  %b = memref.alloc() : memref<60xi8>
  return
}

// A dynamic size is never zero.
// RUN: %tenure report %s --function=dynamic | FileCheck %s --check-prefix=DYNAMIC
// DYNAMIC: heap 16*%n + 8 -
// DYNAMIC: has buffers of run-time or unknown size
// DYNAMIC: 16*%n line {{.*}} %rows =
// RUN: %tenure report %s --function=dynamic --assume-size=10 | FileCheck %s --check-prefix=BOUND
// BOUND: heap <= 168 B 168
// BOUND: rests on the sizes
func.func @dynamic(%n: index) {
  %a = memref.alloc() : memref<8xi8>
  %rows = memref.alloc(%n) : memref<?x4xf32>
  return
}

// A loop that frees nothing has no peak until its trips have a bound.
// RUN: %tenure report %s --function=grows | FileCheck %s --check-prefix=GROWS
// GROWS: heap <= 8 B + ?
// GROWS: counts one iteration of a loop
// RUN: %tenure report %s --function=grows --assume-trips=10 | FileCheck %s --check-prefix=TRIPS
// TRIPS: heap <= 240 B 240
func.func @grows(%n: index) {
  affine.for %i = 0 to %n {
    affine.for %k = 0 to 3 {
      %a = memref.alloc() : memref<8xi8>
    }
  }
  return
}

// A recursion has no known depth.
// RUN: %tenure report %s --function=recurs | FileCheck %s --check-prefix=RECURS
// RECURS: heap 8 B + ?
// RECURS: counts one level of a recursion
func.func @recurs(%c: i1) {
  %a = memref.alloc() : memref<8xi8>
  scf.if %c {
    func.call @recurs(%c) : (i1) -> ()
  }
  memref.dealloc %a : memref<8xi8>
  return
}

// A callee's buffers are listed at its call. It may free an argument, or give one back.
// RUN: %tenure report %s --function=caller | FileCheck %s --check-prefix=CALLER
// CALLER: heap 108 B 108
// CALLER: 100 B line {{.*}} %inner =
// CALLER-NEXT: 8 B line {{.*}} %outer =
func.func private @pass(%a: memref<8xi8>) -> memref<8xi8> {
  %inner = memref.alloc() : memref<100xi8>
  memref.dealloc %inner : memref<100xi8>
  return %a : memref<8xi8>
}
func.func private @drop(%a: memref<8xi8>) {
  memref.dealloc %a : memref<8xi8>
  return
}
func.func @caller() {
  %outer = memref.alloc() : memref<8xi8>
  %same = call @pass(%outer) : (memref<8xi8>) -> memref<8xi8>
  call @drop(%same) : (memref<8xi8>) -> ()
  %after = memref.alloc() : memref<104xi8>
  return
}

// Each memory space stands apart, and a scope gives its stack back.
// RUN: %tenure report %s --function=spaces | FileCheck %s --check-prefix=SPACES
// SPACES-DAG: heap 8 B 8
// SPACES-DAG: heap in space 1 24 B 24
// SPACES-DAG: stack 64 B 64
func.func @spaces() {
  %a = memref.alloc() : memref<8xi8>
  %b = memref.alloc() : memref<24xi8, 1>
  memref.alloca_scope {
    %s = memref.alloca() : memref<64xi8>
  }
  %n = llvm.mlir.constant(4 : i32) : i32
  %t = llvm.alloca %n x i64 : (i32) -> !llvm.ptr
  return
}

// An op that declares nothing may have allocated what it gives.
// RUN: echo 'func.func @f() { %a = "my.alloc"() : () -> memref<4xf32> return }' \
// RUN:   | %tenure report --allow-unregistered-dialect | FileCheck %s --check-prefix=UNDECLARED
// UNDECLARED: heap unknown unknown
// UNDECLARED: leaves out buffers from ops with no declared effects

// A callee gives its stack back.
// RUN: %tenure report %s --function=twice | FileCheck %s --check-prefix=TWICE
// TWICE: stack 64 B 64
func.func @twice() {
  call @spaces() : () -> ()
  call @spaces() : () -> ()
  return
}

// The tenants of an arena are needed one after the other.
// RUN: %tenure report %s --json | FileCheck %s --check-prefix=ARENA
// ARENA:      "function":"@arena","memory":"heap",{{[^[]*}}"peak":96,"least":64,"allocations":1,
// ARENA-SAME: "kind":"tenant","name":"%low","bytes":32,{{[^}]*}}"offset":0,{{[^}]*}}"arena":0}
// ARENA-SAME: "kind":"tenant","name":"%high","bytes":64,{{[^}]*}}"offset":32,{{[^}]*}}"arena":0}
func.func @arena(%x: f32) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %arena = memref.alloc() : memref<96xi8>
  %low = memref.view %arena[%c0][] : memref<96xi8> to memref<8xf32>
  %high = memref.view %arena[%c32][] : memref<96xi8> to memref<16xf32>
  memref.store %x, %low[%c0] : memref<8xf32>
  memref.store %x, %high[%c0] : memref<16xf32>
  memref.dealloc %arena : memref<96xi8>
  return
}
