// RUN: %expect-verdicts %s
// A restore ends the slots that were made since its mark, and no others.

// verdict: error use-after-free
func.func @f(%x: f32) {
  %top = llvm.intr.stacksave : !llvm.ptr
  %a = memref.alloca() : memref<f32>
  llvm.intr.stackrestore %top : !llvm.ptr
  memref.store %x, %a[] : memref<f32>
  return
}

// -----

// verdict: proved
func.func @f(%x: f32) {
  %outer = llvm.intr.stacksave : !llvm.ptr
  %a = memref.alloca() : memref<f32>
  %inner = llvm.intr.stacksave : !llvm.ptr
  %b = memref.alloca() : memref<f32>
  %heap = memref.alloc() : memref<f32>
  memref.copy %a, %b : memref<f32> to memref<f32>
  llvm.intr.stackrestore %inner : !llvm.ptr
  memref.copy %a, %heap : memref<f32> to memref<f32>
  llvm.intr.stackrestore %outer : !llvm.ptr
  memref.dealloc %heap : memref<f32>
  return
}

// -----

// verdict: proved
func.func @f(%n: index, %out: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %top = llvm.intr.stacksave : !llvm.ptr
    %a = memref.alloca() : memref<f32>
    memref.copy %a, %out : memref<f32> to memref<f32>
    llvm.intr.stackrestore %top : !llvm.ptr
  }
  return
}

// -----

// The next iteration reads the slot of this one.
// verdict: error use-after-free
func.func @f(%n: index, %first: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<f32> {
    %top = llvm.intr.stacksave : !llvm.ptr
    %a = memref.alloca() : memref<f32>
    memref.copy %old, %a : memref<f32> to memref<f32>
    llvm.intr.stackrestore %top : !llvm.ptr
    scf.yield %a : memref<f32>
  }
  return
}

// -----

// The slot is used only where the later mark was chosen.
// verdict: proved
func.func @f(%c: i1, %x: f32) {
  %early = llvm.intr.stacksave : !llvm.ptr
  %a = memref.alloca() : memref<f32>
  %late = llvm.intr.stacksave : !llvm.ptr
  %top = scf.if %c -> !llvm.ptr {
    scf.yield %late : !llvm.ptr
  } else {
    scf.yield %early : !llvm.ptr
  }
  llvm.intr.stackrestore %top : !llvm.ptr
  scf.if %c {
    memref.store %x, %a[] : memref<f32>
  }
  return
}

// -----

// verdict: error use-after-free
func.func @f(%c: i1, %x: f32) {
  %early = llvm.intr.stacksave : !llvm.ptr
  %a = memref.alloca() : memref<f32>
  %late = llvm.intr.stacksave : !llvm.ptr
  %chosen = llvm.select %c, %late, %early : i1, !llvm.ptr
  cf.br ^next(%chosen : !llvm.ptr)
^next(%top: !llvm.ptr):
  llvm.intr.stackrestore %top : !llvm.ptr
  memref.store %x, %a[] : memref<f32>
  return
}

// -----

// verdict: error use-after-free
func.func private @use(%m: memref<f32>, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  return
}
func.func @f(%x: f32) {
  %top = llvm.intr.stacksave : !llvm.ptr
  %a = memref.alloca() : memref<f32>
  llvm.intr.stackrestore %top : !llvm.ptr
  call @use(%a, %x) : (memref<f32>, f32) -> ()
  return
}

// -----

// verdict: unproved unfollowed
func.func private @pop(%top: !llvm.ptr) {
  llvm.intr.stackrestore %top : !llvm.ptr
  return
}
func.func @f(%x: f32) {
  %top = llvm.intr.stacksave : !llvm.ptr
  %a = memref.alloca() : memref<f32>
  call @pop(%top) : (!llvm.ptr) -> ()
  memref.store %x, %a[] : memref<f32>
  return
}

// -----

// verdict: unproved free-during-task
func.func @f(%x: f32) {
  %top = llvm.intr.stacksave : !llvm.ptr
  %a = memref.alloca() : memref<f32>
  %t = async.execute {
    memref.store %x, %a[] : memref<f32>
    async.yield
  }
  llvm.intr.stackrestore %top : !llvm.ptr
  async.await %t : !async.token
  return
}
