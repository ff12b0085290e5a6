// RUN: cat %S/../dealloc/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --pass-pipeline='builtin.module(func.func(plan-memory))' \
// RUN:   --verify-diagnostics > %t.out
// RUN: %run-checked %t --plan-memory
// AT-MOST: allocs=1 leaks=0

// expected-remark @+1 {{an arena of 16 bytes, aligned to 16, holds 2 buffers}}
func.func private @arms_share(%c: i1) {
  %m = scf.if %c -> !m {
    %a = memref.alloc() : !m
    func.call @fill(%a) : (!m) -> ()
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    func.call @fill(%b) : (!m) -> ()
    scf.yield %b : !m
  }
  call @read(%m) : (!m) -> ()
  return
}

// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 2 buffers}}
func.func private @one_input_is_used_later(%c: i1) {
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  %m = scf.if %c -> !m {
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    func.call @fill(%b) : (!m) -> ()
    scf.yield %b : !m
  }
  call @read(%m) : (!m) -> ()
  call @read(%a) : (!m) -> ()
  return
}

// expected-remark @+1 {{an arena of 48 bytes, aligned to 16, holds 3 buffers}}
func.func private @select_holds_both(%c: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  call @fill(%b) : (!m) -> ()
  %m = arith.select %c, %a, %b : !m
  %later = memref.alloc() : !m
  call @fill(%later) : (!m) -> ()
  call @read(%m) : (!m) -> ()
  return
}

// expected-remark @+1 {{an arena of 16 bytes, aligned to 16, holds 2 buffers}}
func.func private @within_a_trip(%n: index) {
  affine.for %i = 0 to %n {
    %a = memref.alloc() : !m
    func.call @fill(%a) : (!m) -> ()
    %b = memref.alloc() : !m
    func.call @fill(%b) : (!m) -> ()
    func.call @read(%b) : (!m) -> ()
  }
  return
}

// %kept is first used after %early has died, but the next iteration reads it.
// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 2 buffers}}
func.func private @across_trips(%n: index) {
  %kept = memref.alloc() : !m
  affine.for %i = 0 to %n {
    %early = memref.alloc() : !m
    func.call @fill(%early) : (!m) -> ()
    affine.if affine_set<(i) : (i - 1 >= 0)>(%i) {
      func.call @read(%kept) : (!m) -> ()
    }
    func.call @fill(%kept) : (!m) -> ()
  }
  return
}

// The loop carries %new, but is done with the last one before it makes the next.
// expected-remark @+1 {{holds 2 buffers}}
func.func private @carried(%n: index) {
  %first = memref.alloc() : !m
  call @fill(%first) : (!m) -> ()
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !m {
    func.call @read(%old) : (!m) -> ()
    %new = memref.alloc() : !m
    func.call @fill(%new) : (!m) -> ()
    affine.yield %new : !m
  }
  call @read(%last) : (!m) -> ()
  return
}

// Here it is not, so %new takes two places in turn, and %first shares one of them.
// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 2 buffers}}
func.func private @outlives_its_trip(%n: index) {
  %first = memref.alloc() : !m
  call @fill(%first) : (!m) -> ()
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !m {
    %new = memref.alloc() : !m
    func.call @fill(%new) : (!m) -> ()
    func.call @read(%old) : (!m) -> ()
    memref.dealloc %old : !m
    affine.yield %new : !m
  }
  memref.dealloc %last : !m
  return
}

// The cycle has two ways in, and the function two ways out.
// expected-remark @+1 {{an arena of 32 bytes, aligned to 16, holds 3 buffers}}
func.func private @irreducible(%c: i1, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %kept = memref.alloc() : !m
  call @fill(%kept) : (!m) -> ()
  cf.cond_br %c, ^left(%n : index), ^right(%n : index)
^left(%i: index):
  call @use(%kept) : (!m) -> ()
  %a = memref.alloc() : !m
  call @fill(%a) : (!m) -> ()
  %left_done = arith.cmpi eq, %i, %zero : index
  %fewer = arith.subi %i, %one : index
  cf.cond_br %left_done, ^out, ^right(%fewer : index)
^right(%k: index):
  %b = memref.alloc() : !m
  call @fill(%b) : (!m) -> ()
  %right_done = arith.cmpi eq, %k, %zero : index
  cf.cond_br %right_done, ^other_out, ^left(%k : index)
^out:
  return
^other_out:
  return
}

func.func private @test(%c: i1, %n: index) {
  call @arms_share(%c) : (i1) -> ()
  call @one_input_is_used_later(%c) : (i1) -> ()
  call @select_holds_both(%c) : (i1) -> ()
  call @within_a_trip(%n) : (index) -> ()
  call @across_trips(%n) : (index) -> ()
  call @carried(%n) : (index) -> ()
  call @outlives_its_trip(%n) : (index) -> ()
  call @irreducible(%c, %n) : (i1, index) -> ()
  return
}
