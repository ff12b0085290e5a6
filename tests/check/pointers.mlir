// RUN: %expect-verdicts %s --load-dialect=%S/Inputs/pointers.ops --load-dialect=%root/examples/fir.ops
// A dialect's own pointers, and those of C's allocator.

// verdict: error use-after-free
func.func @f(%n: index) {
  %p = ptrs.new %n x f32 : !ptrs.p
  %q = ptrs.next %p : !ptrs.p
  ptrs.delete %p : !ptrs.p
  ptrs.clear %q : !ptrs.p
  return
}

// -----

// verdict: error wrong-allocator
func.func @f() {
  %p = ptrs.pin : !ptrs.p
  ptrs.delete %p : !ptrs.p
  return
}

// -----

// verdict: unproved unknown-free
func.func @f(%n: index) {
  %p = ptrs.new %n x f32 : !ptrs.p
  %q = ptrs.next %p : !ptrs.p
  ptrs.delete %q : !ptrs.p
  return
}

// -----

// verdict: unproved escape
func.func @f(%n: index) {
  %p = ptrs.new %n x f32 : !ptrs.p
  ptrs.keep %p : !ptrs.p
  ptrs.delete %p : !ptrs.p
  return
}

// -----

// verdict: unproved escape
func.func @f(%n: index) -> i64 {
  %p = ptrs.new %n x f32 : !ptrs.p
  %x = ptrs.number %p : !ptrs.p
  %y = arith.addi %x, %x : i64
  ptrs.delete %p : !ptrs.p
  return %y : i64
}

// -----

// verdict: unproved escape
func.func @f(%n: index) {
  %p = ptrs.new %n x f32 : !ptrs.p
  %t = async.execute {
    ptrs.clear %p : !ptrs.p
    async.yield
  }
  ptrs.delete %p : !ptrs.p
  return
}

// -----

// A callee that frees its argument has not borrowed it.
// verdict: unproved unknown-free
func.func private @drop(%p: !ptrs.p) {
  ptrs.delete %p : !ptrs.p
  return
}
func.func @f(%n: index) {
  %p = ptrs.new %n x f32 : !ptrs.p
  call @drop(%p) : (!ptrs.p) -> ()
  return
}

// -----

// Each trip frees what the last one made, under a flag.
// verdict: proved
func.func @f(%n: index, %c: i1) {
  %first = ptrs.new %n x f32 : !ptrs.p
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> !ptrs.p {
    %new = ptrs.new %n x f32 : !ptrs.p
    scf.if %c {
      ptrs.delete %old : !ptrs.p
    }
    scf.if %c {
    } else {
      ptrs.delete %old : !ptrs.p
    }
    scf.yield %new : !ptrs.p
  }
  ptrs.delete %last : !ptrs.p
  return
}

// -----

// verdict: proved
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @aligned_alloc(i64, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @f(%n: i64) {
  %p = llvm.call @calloc(%n, %n) : (i64, i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %failed = llvm.icmp "eq" %p, %null : !llvm.ptr
  llvm.cond_br %failed, ^end, ^use
^use:
  %q = llvm.call @aligned_alloc(%n, %n) : (i64, i64) -> !llvm.ptr
  "llvm.intr.memcpy"(%q, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.call @free(%q) : (!llvm.ptr) -> ()
  llvm.br ^end
^end:
  llvm.return
}

// -----

// If realloc fails, the old pointer is lost.
// verdict: unproved leak
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @realloc(!llvm.ptr, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @f(%n: i64) {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  %q = llvm.call @realloc(%p, %n) : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.call @free(%q) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// verdict: error free-of-stack
llvm.func @free(!llvm.ptr)
llvm.func @f(%n: i64) {
  %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// Nothing has been stored in the slot.
// verdict: unproved unknown-free
llvm.func @free(!llvm.ptr)
llvm.func @f(%n: i64) {
  %slot = llvm.alloca %n x !llvm.ptr : (i64) -> !llvm.ptr
  %p = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// A store of another type spoils the pointer in the slot.
// verdict: unproved escape
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @f(%n: i64, %byte: i8) {
  %slot = llvm.alloca %n x !llvm.ptr : (i64) -> !llvm.ptr
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  llvm.store %p, %slot : !llvm.ptr, !llvm.ptr
  llvm.store %byte, %slot : i8, !llvm.ptr
  %q = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  llvm.call @free(%q) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

// A function of that name with another type is not C's.
// verdict: unproved unfollowed
llvm.func @malloc(i64, i64) -> !llvm.ptr
llvm.func @f(%n: i64) {
  %p = llvm.call @malloc(%n, %n) : (i64, i64) -> !llvm.ptr
  llvm.return
}

// -----

// A slot's address is followed through a cell.
// verdict: unproved unfollowed
llvm.func @f(%n: i64) -> !llvm.ptr {
  %cell = llvm.alloca %n x !llvm.ptr : (i64) -> !llvm.ptr
  %slot = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
  llvm.store %slot, %cell : !llvm.ptr, !llvm.ptr
  %p = llvm.load %cell : !llvm.ptr -> !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// -----

// An assignment may have moved the array.
// verdict: unproved use-after-free
func.func private @_FortranAAssign(!fir.ref<!fir.heap<f32>>, i32, i32, i32)
func.func @f(%x: f32, %n: i32) {
  %cell = fir.alloca !fir.heap<f32>
  %old = fir.allocmem f32
  fir.store %old to %cell : !fir.ref<!fir.heap<f32>>
  fir.call @_FortranAAssign(%cell, %n, %n, %n) : (!fir.ref<!fir.heap<f32>>, i32, i32, i32) -> ()
  fir.store %x to %old : !fir.heap<f32>
  %new = fir.load %cell : !fir.ref<!fir.heap<f32>>
  fir.freemem %new : !fir.heap<f32>
  return
}

// -----

// It allocates an array that had no memory.
// verdict: error leak
func.func private @_FortranAAssign(!fir.ref<!fir.heap<f32>>, i32, i32, i32)
func.func @f(%n: i32) {
  %cell = fir.alloca !fir.heap<f32>
  %null = fir.zero_bits !fir.heap<f32>
  fir.store %null to %cell : !fir.ref<!fir.heap<f32>>
  fir.call @_FortranAAssign(%cell, %n, %n, %n) : (!fir.ref<!fir.heap<f32>>, i32, i32, i32) -> ()
  return
}

// -----

// verdict: unproved unfollowed
func.func private @fill(!fir.ref<!fir.heap<f32>>)
func.func @f() {
  %cell = fir.alloca !fir.heap<f32>
  %null = fir.zero_bits !fir.heap<f32>
  fir.store %null to %cell : !fir.ref<!fir.heap<f32>>
  fir.call @fill(%cell) : (!fir.ref<!fir.heap<f32>>) -> ()
  return
}

// -----

// The next call finds a freed pointer in the global.
// verdict: unproved escape
fir.global internal @g : !fir.heap<f32> {
  %null = fir.zero_bits !fir.heap<f32>
  fir.has_value %null : !fir.heap<f32>
}
func.func @f() {
  %g = fir.address_of(@g) : !fir.ref<!fir.heap<f32>>
  %p = fir.allocmem f32
  fir.store %p to %g : !fir.ref<!fir.heap<f32>>
  fir.freemem %p : !fir.heap<f32>
  return
}

// -----

// Another function can reach the global.
// verdict: unproved escape
fir.global internal @g : !fir.heap<f32> {
  %null = fir.zero_bits !fir.heap<f32>
  fir.has_value %null : !fir.heap<f32>
}
func.func @clear() {
  %g = fir.address_of(@g) : !fir.ref<!fir.heap<f32>>
  %null = fir.zero_bits !fir.heap<f32>
  fir.store %null to %g : !fir.ref<!fir.heap<f32>>
  return
}
func.func @f() {
  %g = fir.address_of(@g) : !fir.ref<!fir.heap<f32>>
  %p = fir.allocmem f32
  fir.store %p to %g : !fir.ref<!fir.heap<f32>>
  fir.call @clear() : () -> ()
  %q = fir.load %g : !fir.ref<!fir.heap<f32>>
  fir.freemem %q : !fir.heap<f32>
  %null = fir.zero_bits !fir.heap<f32>
  fir.store %null to %g : !fir.ref<!fir.heap<f32>>
  return
}
