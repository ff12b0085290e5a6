// RUN: %expect-verdicts %s --load-dialect=%S/Inputs/foreign.ops --allow-unregistered-dialect
// An allocation or a free that is not followed is unproved, and never absent.

// verdict: error leak
func.func @leak() {
  %p = "ftn.allocmem"() : () -> !ftn.heap<f32>
  return
}

// -----

// verdict: unproved unknown-free
func.func @twice(%p: !ftn.heap<f32>) {
  "ftn.freemem"(%p) : (!ftn.heap<f32>) -> ()
  "ftn.freemem"(%p) : (!ftn.heap<f32>) -> ()
  return
}

// -----

// verdict: unproved unfollowed
func.func @sweep() {
  "ftn.free_all"() : () -> ()
  return
}

// -----

// verdict: unproved unfollowed
%p = "ftn.allocmem"() : () -> !ftn.heap<f32>

// -----

// verdict: unproved unknown-free
llvm.func @free(!llvm.ptr)
llvm.func @twice(%p: !llvm.ptr) {
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// verdict: unproved unfollowed
func.func private @_Znwm(i64) -> !llvm.ptr
func.func @leak(%n: i64) {
  %p = call @_Znwm(%n) : (i64) -> !llvm.ptr
  return
}

// -----

// verdict: unproved unfollowed
llvm.func @malloc(i64) -> !llvm.ptr
llvm.mlir.global @allocator() : !llvm.ptr {
  %f = llvm.mlir.addressof @malloc : !llvm.ptr
  llvm.return %f : !llvm.ptr
}

// -----

// A declaration alone allocates nothing.
// verdict: proved
llvm.func @malloc(i64) -> !llvm.ptr

// -----

// verdict: unproved unfollowed
func.func private @take_handle() -> i64
func.func @leak() {
  %p = call @take_handle() : () -> i64
  return
}

// -----

// verdict: error leak
func.func private @take_buffer() -> memref<f32>
func.func @leak() {
  %p = call @take_buffer() : () -> memref<f32>
  return
}

// -----

// Without its definition, an allocation looks like this.
// verdict: unproved unfollowed
func.func @leak() {
  %a = "other.alloc"() : () -> memref<f32>
  return
}

// -----

// verdict: unproved unfollowed
func.func @f() {
  "ftn.with_scratch"() ({
  ^bb0(%p: !ftn.heap<f32>):
    "ftn.done"() : () -> ()
  }) : () -> ()
  return
}

// -----

// verdict: proved
func.func @f(%x: f32) {
  "ftn.with_scratch"() ({
  ^bb0(%a: memref<f32>):
    memref.store %x, %a[] : memref<f32>
    "ftn.done"() : () -> ()
  }) : () -> ()
  return
}

// -----

// verdict: unproved unfollowed
func.func @f(%x: f32) {
  %r = "ftn.with_scratch"() ({
  ^bb0(%a: memref<f32>):
    "ftn.done"(%a) : (memref<f32>) -> ()
  }) : () -> memref<f32>
  memref.store %x, %r[] : memref<f32>
  return
}

// -----

// The body of an isolated op is checked as that of a function.
// verdict: error leak
func.func @f() {
  "ftn.kernel"() ({
    %a = memref.alloc() : memref<f32>
    "ftn.done"() : () -> ()
  }) : () -> ()
  return
}

// -----

// verdict: proved
func.func private @make() -> memref<f32> {
  %a = memref.alloc() : memref<f32>
  return %a : memref<f32>
}
"ftn.kernel"() ({
  %a = func.call @make() : () -> memref<f32>
  memref.dealloc %a : memref<f32>
  "ftn.done"() : () -> ()
}) : () -> ()

// -----

// verdict: error free-of-borrowed
"ftn.kernel"() ({
^bb0(%a: memref<f32>):
  memref.dealloc %a : memref<f32>
  "ftn.done"() : () -> ()
}) : () -> ()

// -----

// verdict: error leak
llvm.mlir.global @g() : i64 {
  %a = memref.alloc() : memref<i64>
  %x = memref.load %a[] : memref<i64>
  llvm.return %x : i64
}

// -----

// A slot that is no memref is proved if it is only accessed, here or in a callee.
// verdict: proved
llvm.func @set(%p: !llvm.ptr, %x: i64) {
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %x, %q : i64, !llvm.ptr
  llvm.return
}
llvm.func @f(%n: i64) -> i64 {
  %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  %top = llvm.intr.stacksave : !llvm.ptr
  llvm.call @set(%p, %n) : (!llvm.ptr, i64) -> ()
  llvm.intr.stackrestore %top : !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i64
  llvm.return %x : i64
}

// -----

// verdict: unproved unfollowed
llvm.func @f(%n: i64) -> !llvm.ptr {
  %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.return %q : !llvm.ptr
}

// -----

// verdict: unproved unfollowed
llvm.func @keep(%p: !llvm.ptr, %box: !llvm.ptr) {
  llvm.store %p, %box : !llvm.ptr, !llvm.ptr
  llvm.return
}
llvm.func @f(%n: i64, %box: !llvm.ptr) {
  %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  llvm.call @keep(%p, %box) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// -----

// verdict: unproved unfollowed
llvm.func @f(%n: i64) {
  %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  llvm.store %p, %p : !llvm.ptr, !llvm.ptr
  llvm.return
}

// -----

// verdict: unproved unfollowed
llvm.func @f(%n: i64) -> i64 {
  %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  llvm.intr.lifetime.end %p : !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i64
  llvm.return %x : i64
}

// -----

// verdict: unproved unfollowed
llvm.func @f(%n: i64) -> i64 {
  %top = llvm.intr.stacksave : !llvm.ptr
  %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  llvm.intr.stackrestore %top : !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i64
  llvm.return %x : i64
}

// -----

// verdict: unproved unfollowed
func.func @a() {
  %t = bufferization.alloc_tensor() : tensor<4xf32>
  bufferization.dealloc_tensor %t : tensor<4xf32>
  bufferization.dealloc_tensor %t : tensor<4xf32>
  return
}

// -----

// verdict: unproved unfollowed
func.func @a(%d: i32) {
  %p = "omp.target_allocmem"(%d) <{in_type = i64, operandSegmentSizes = array<i32: 1,0,0>}> : (i32) -> i64
  omp.target_freemem %d, %p : i32, i64
  omp.target_freemem %d, %p : i32, i64
  return
}

// -----

// verdict: unproved unfollowed
func.func @f(%t: !async.token) {
  async.runtime.drop_ref %t {count = 1 : i64} : !async.token
  return
}

// -----

// verdict: unproved unfollowed
func.func @f(%h: !gpu.sparse.spmat_handle) {
  gpu.destroy_sp_mat %h
  return
}
