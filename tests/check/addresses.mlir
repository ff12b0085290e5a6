// RUN: %expect-verdicts %s
// An address gives access to its buffer, through arithmetic, merges and calls.

// It is used before the free.
// verdict: proved
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %x = llvm.load %q : !llvm.ptr -> i64
  memref.dealloc %a : memref<4xi64>
  return
}

// -----

// It is used after the free.
// verdict: error use-after-free
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i64
  memref.dealloc %a : memref<4xi64>
  %x = llvm.load %q : !llvm.ptr -> i64
  return
}

// -----

// Its buffer is never freed.
// verdict: error leak
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i64
  return
}

// -----

// It goes through a merge.
// verdict: error use-after-free
func.func @f(%c: i1, %other: !llvm.ptr) {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  %m = scf.if %c -> !llvm.ptr {
    scf.yield %p : !llvm.ptr
  } else {
    scf.yield %other : !llvm.ptr
  }
  memref.dealloc %a : memref<4xi64>
  %x = llvm.load %m : !llvm.ptr -> i64
  return
}

// -----

// It is chosen only where the buffer lives.
// verdict: proved
func.func @f(%c: i1, %other: !llvm.ptr) {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  %m = arith.select %c, %other, %p : !llvm.ptr
  scf.if %c {
    memref.dealloc %a : memref<4xi64>
  }
  %x = llvm.load %m : !llvm.ptr -> i64
  scf.if %c {
  } else {
    memref.dealloc %a : memref<4xi64>
  }
  return
}

// -----

// A callee reads it in time.
// verdict: proved
func.func private @read(%p: !llvm.ptr) {
  %x = llvm.load %p : !llvm.ptr -> i64
  return
}
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  func.call @read(%p) : (!llvm.ptr) -> ()
  memref.dealloc %a : memref<4xi64>
  return
}

// -----

// A callee reads it too late.
// verdict: unproved use-after-free
func.func private @read(%p: !llvm.ptr) {
  %x = llvm.load %p : !llvm.ptr -> i64
  return
}
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  memref.dealloc %a : memref<4xi64>
  func.call @read(%p) : (!llvm.ptr) -> ()
  return
}

// -----

// A callee hands it back.
// verdict: unproved use-after-free
func.func private @same(%p: !llvm.ptr) -> !llvm.ptr {
  return %p : !llvm.ptr
}
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  %q = func.call @same(%p) : (!llvm.ptr) -> !llvm.ptr
  memref.dealloc %a : memref<4xi64>
  %x = llvm.load %q : !llvm.ptr -> i64
  return
}

// -----

// Code elsewhere may use it until a later call.
// verdict: unproved free-during-task
func.func private @kernel(!llvm.ptr)
func.func private @wait()
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  func.call @kernel(%p) : (!llvm.ptr) -> ()
  memref.dealloc %a : memref<4xi64>
  func.call @wait() : () -> ()
  return
}

// -----

// It promises not to.
// verdict: proved
func.func private @kernel(!llvm.ptr {llvm.nocapture})
func.func private @wait()
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  func.call @kernel(%p) : (!llvm.ptr) -> ()
  memref.dealloc %a : memref<4xi64>
  func.call @wait() : () -> ()
  return
}

// -----

// It is stored.
// verdict: unproved escape
func.func @f(%out: !llvm.ptr) {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  llvm.store %p, %out : !llvm.ptr, !llvm.ptr
  memref.dealloc %a : memref<4xi64>
  return
}

// -----

// It is returned.
// verdict: unproved escape
func.func @f() -> !llvm.ptr {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  memref.dealloc %a : memref<4xi64>
  return %p : !llvm.ptr
}

// -----

// A task uses it.
// verdict: unproved escape
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  %t = async.execute {
    %x = llvm.load %p : !llvm.ptr -> i64
    async.yield
  }
  memref.dealloc %a : memref<4xi64>
  async.await %t : !async.token
  return
}

// -----

// The C library frees it.
// verdict: unproved escape
llvm.func @free(!llvm.ptr)
func.func @f() {
  %a = memref.alloc() : memref<4xi64>
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi64> -> index
  %n = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %n : i64 to !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  return
}
