// A slot leaves a loop only where that cannot make the stack overflow, or end the slot early.
// RUN: tenure-opt %s --buffer-loop-hoisting --remarks --verify-diagnostics > %t
// RUN: tenure-opt %s | diff - %t
// RUN: %run-checked %s --buffer-loop-hoisting

!big = memref<8192xi64>

func.func private @use(%m: !big) -> i64 {
  %seven = arith.constant 7 : i64
  affine.store %seven, %m[8191] : !big
  return %seven : i64
}

// Only the deepest of 300 frames takes an iteration.
func.func private @descend(%depth: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %here = scf.for %i = %depth to %c1 step %c1 iter_args(%sum = %zero) -> i64 {
    // expected-remark @+1 {{the stack would grow with the depth of recursion}}
    %a = memref.alloca() : !big
    %x = func.call @use(%a) : (!big) -> i64
    scf.yield %x : i64
  }
  %is_leaf = arith.cmpi eq, %depth, %c0 : index
  %all = scf.if %is_leaf -> i64 {
    scf.yield %here : i64
  } else {
    %next = arith.subi %depth, %c1 : index
    %below = func.call @descend(%next) : (index) -> i64
    scf.yield %below : i64
  }
  return %all : i64
}

func.func private @not_growing(%n: index, %c: i1) {
  affine.for %i = 0 to %n {
    memref.alloca_scope {
      // expected-remark @+1 {{its stack memory may be given back in each iteration}}
      %a = memref.alloca() : !big
    }
    scf.if %c {
      // expected-remark @+1 {{some iterations do not make it}}
      %b = memref.alloca() : !big
    }
    // expected-remark @+1 {{would be too large}}
    %large = memref.alloca() : memref<2000000xi64>
  }
  return
}

func.func private @restored(%n: index) {
  %top = llvm.intr.stacksave : !llvm.ptr
  affine.for %i = 0 to %n {
    llvm.intr.stackrestore %top : !llvm.ptr
    // expected-remark @+1 {{its stack memory may be given back in each iteration}}
    %a = memref.alloca() : !big
    func.call @use(%a) : (!big) -> i64
  }
  return
}

// Before the inner loop, which takes no iteration, it would be made in each iteration of the outer one.
func.func private @under_a_condition(%n: index, %none: index, %c: i1) {
  affine.for %i = 0 to %n {
    scf.if %c {
      affine.for %j = 0 to %none {
        // expected-remark @+1 {{some iterations do not make it}}
        %a = memref.alloca() : !big
        func.call @use(%a) : (!big) -> i64
      }
    }
  }
  return
}

func.func @main() -> i64 {
  %none = arith.constant 0 : index
  %many = arith.constant 300 : index
  %true = arith.constant true
  call @not_growing(%none, %true) : (index, i1) -> ()
  call @restored(%many) : (index) -> ()
  call @under_a_condition(%many, %none, %true) : (index, index, i1) -> ()
  %r = call @descend(%many) : (index) -> i64
  return %r : i64
}
