// RUN: %expect-errors %s

func.func @f(%n: i32) {
  // expected-error @+1 {{must hold exactly one op}}
  omp.wsloop {
    %c = arith.constant 0 : i32
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%n: i32) {
  omp.wsloop {
    // expected-error @+1 {{needs two bounds and a step for each counter}}
    omp.loop_nest (%i, %j) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{needs an argument in its region for each of the 1 values}}
  "omp.single"(%p) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>}> ({
    omp.terminator
  }) : (!llvm.ptr) -> ()
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{needs as many 'depend_vars' as 'depend_kinds'}}
  "omp.taskwait"(%p) : (!llvm.ptr) -> ()
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected a kind of dependence}}
  omp.taskwait depend(sometime -> %p : !llvm.ptr)
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected the symbol of a recipe}}
  omp.parallel private(%p -> %q : !llvm.ptr) {
    omp.terminator
  }
  return
}
