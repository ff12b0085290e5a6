// RUN: tenure-opt --cse %s | FileCheck %s --implicit-check-not='call @'

func.func private @peek(%m: memref<i32>) -> i32 {
  %x = memref.load %m[] : memref<i32>
  return %x : i32
}

// CHECK-LABEL: @reader
// CHECK: %a = call @peek
// CHECK: %c = call @peek
// CHECK: return %a, %a, %c
func.func @reader(%m: memref<i32>, %other: memref<i32>, %x: i32) -> (i32, i32, i32) {
  %a = call @peek(%m) : (memref<i32>) -> i32
  %b = call @peek(%m) : (memref<i32>) -> i32
  memref.store %x, %other[] : memref<i32>
  %c = call @peek(%m) : (memref<i32>) -> i32
  %unused = call @peek(%other) : (memref<i32>) -> i32
  return %a, %b, %c : i32, i32, i32
}

// The write is two calls away, round a cycle.
// CHECK-LABEL: func.func private @ping
// CHECK: call @pong
// CHECK: call @ping
func.func private @ping(%m: memref<i32>, %n: memref<i32>, %p: i1) {
  scf.if %p {
    func.call @pong(%n, %m, %p) : (memref<i32>, memref<i32>, i1) -> ()
  }
  return
}
func.func private @pong(%m: memref<i32>, %n: memref<i32>, %p: i1) {
  %zero = arith.constant 0 : i32
  memref.store %zero, %m[] : memref<i32>
  call @ping(%n, %m, %p) : (memref<i32>, memref<i32>, i1) -> ()
  return
}

// CHECK-LABEL: @recursion
// CHECK: call @ping
// CHECK: return %x, %b
func.func @recursion(%x: i32, %p: i1) -> (i32, i32) {
  %kept = memref.alloca() : memref<i32>
  %lost = memref.alloca() : memref<i32>
  memref.store %x, %kept[] : memref<i32>
  memref.store %x, %lost[] : memref<i32>
  call @ping(%kept, %lost, %p) : (memref<i32>, memref<i32>, i1) -> ()
  %a = memref.load %kept[] : memref<i32>
  %b = memref.load %lost[] : memref<i32>
  return %a, %b : i32, i32
}

func.func private @spin() -> i32 {
  cf.br ^again
^again:
  cf.br ^again
}
func.func private @handle() -> index {
  %m = memref.alloc() : memref<i32>
  %address = memref.extract_aligned_pointer_as_index %m : memref<i32> -> index
  return %address : index
}

// CHECK-LABEL: @not_pure
// CHECK: call @spin
// CHECK-COUNT-2: call @handle
func.func @not_pure() -> (index, index) {
  %unused = call @spin() : () -> i32
  %a = call @handle() : () -> index
  %b = call @handle() : () -> index
  return %a, %b : index, index
}

llvm.func weak @hook() {
  llvm.return
}
llvm.func linkonce_odr @inline() {
  llvm.return
}

// CHECK-LABEL: @linker_may_choose
// CHECK: llvm.call @hook
// CHECK: llvm.call @inline
llvm.func @linker_may_choose() {
  llvm.call @hook() : () -> ()
  llvm.call @inline() : () -> ()
  llvm.return
}
