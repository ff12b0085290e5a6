// What a frame may gain depends on how many frames may be on the stack with it.
// DEFINE: %{opt} = tenure-opt %s --split-input-file
// RUN: %{opt} --promote-buffers-to-stack=max-total-size-in-bytes=2048 --remarks --verify-diagnostics \
// RUN:   | mlir-opt-22 --split-input-file | FileCheck %s
// RUN: %{opt} --promote-buffers-to-stack=assume-no-reentry | FileCheck %s --check-prefix=PROMISED
// RUN: %{opt} --buffer-loop-hoisting | mlir-opt-22 --split-input-file | FileCheck %s --check-prefix=HOIST

!m = memref<128xi64>

// CHECK-LABEL: @leaf(
// CHECK-NEXT: memref.alloca() {alignment = 16
func.func @leaf() {
  %a = memref.alloc() : !m
  return
}

// CHECK-LABEL: @middle(
// CHECK-NEXT: memref.alloca
func.func @middle() {
  %a = memref.alloc() : !m
  call @leaf() : () -> ()
  return
}

func.func @no_buffers() {
  call @middle() : () -> ()
  return
}

func.func @top() {
  // expected-remark @+1 {{the function and its callees have used up max-total-size-in-bytes}}
  %a = memref.alloc() : !m
  call @no_buffers() : () -> ()
  return
}

// -----

func.func private @elsewhere()

func.func @helper() {
  call @elsewhere() : () -> ()
  return
}

// CHECK-LABEL: @calls_out(
// CHECK-NEXT: memref.alloca() {{.*}} : memref<8xi64>
// CHECK-NEXT: memref.alloc() : memref<2xi64>
// CHECK-NEXT: memref.alloca() {{.*}} : memref<i64>
// PROMISED-LABEL: @calls_out(
// PROMISED-COUNT-3: memref.alloca
func.func @calls_out(%x: i64) {
  %small = memref.alloc() : memref<8xi64>
  // expected-remark @+1 {{external code may call its function again; try assume-no-reentry}}
  %more = memref.alloc() : memref<2xi64>
  %scalar = memref.alloc() : memref<i64>
  memref.store %x, %scalar[] : memref<i64>
  call @helper() : () -> ()
  return
}

func.func @through_a_pointer(%f: !llvm.ptr) {
  // expected-remark @+1 {{external code may call its function again}}
  %a = memref.alloc() : memref<9xi64>
  llvm.call %f() : !llvm.ptr, () -> ()
  return
}

func.func @weak() attributes {llvm.linkage = #llvm.linkage<weak>} {
  return
}

func.func @calls_weak() {
  // expected-remark @+1 {{external code may call its function again}}
  %a = memref.alloc() : memref<9xi64>
  call @weak() : () -> ()
  return
}

// -----

// CHECK-LABEL: @restores(
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: llvm.intr.stacksave
func.func @restores(%x: i64) {
  %top = llvm.intr.stacksave : !llvm.ptr
  %a = memref.alloc() : memref<2xi64>
  llvm.intr.stackrestore %top : !llvm.ptr
  affine.store %x, %a[1] : memref<2xi64>
  return
}

// CHECK-LABEL: @restores_by_intrinsic(
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: llvm.stacksave
func.func @restores_by_intrinsic(%x: i64) {
  %top = llvm.call_intrinsic "llvm.stacksave.p0"() : () -> !llvm.ptr
  %a = memref.alloc() : memref<2xi64>
  llvm.call_intrinsic "llvm.stackrestore.p0"(%top) : (!llvm.ptr) -> ()
  affine.store %x, %a[1] : memref<2xi64>
  return
}

// HOIST-LABEL: @coroutine(
// HOIST:      scf.for
// HOIST-NEXT: memref.alloca
async.func @coroutine(%n: index) -> !async.token {
  // expected-remark @+1 {{its function is no stack scope}}
  %a = memref.alloc() : memref<2xi64>
  scf.for %i = %n to %n step %n {
    %slot = memref.alloca() : memref<2xi64>
  }
  async.return
}

// HOIST-LABEL: @within_its_scope(
// HOIST:      memref.alloca_scope
// HOIST-NEXT: memref.alloca()
// HOIST-NEXT: affine.for
func.func @within_its_scope(%n: index) {
  affine.for %i = 0 to %n {
    memref.alloca_scope {
      affine.for %j = 0 to %n {
        %a = memref.alloca() : memref<2xi64>
      }
    }
  }
  return
}
