// RUN: tenure-opt --loop-invariant-code-motion %s | FileCheck %s
// RUN: tenure-opt --affine-loop-invariant-code-motion %s | FileCheck %s
// RUN: tenure-opt --loop-invariant-code-motion %s | mlir-opt-22

func.func private @use(i32)

// CHECK-LABEL: @each_as_far_as_it_can
// CHECK: arith.muli
// CHECK: affine.for
// CHECK: arith.index_cast
// CHECK: arith.addi
// CHECK: scf.parallel
func.func @each_as_far_as_it_can(%n: index, %x: i32, %p: i1) {
  affine.for %i = 0 to %n {
    scf.parallel (%j) = (%n) to (%i) step (%n) {
      scf.if %p {
        %a = arith.muli %x, %x : i32
        %b = arith.index_cast %i : index to i32
        %c = arith.addi %a, %b : i32
        func.call @use(%c) : (i32) -> ()
      }
    }
  }
  return
}

// CHECK-LABEL: @divisions
// CHECK: %safe = arith.divsi
// CHECK: scf.for
// CHECK: %overflows = arith.divsi
// CHECK: %traps = arith.divsi
// CHECK: %runs = arith.divsi
// CHECK: affine.for
// CHECK: cf.assert
// CHECK: %guarded = arith.remsi
func.func @divisions(%n: index, %x: i32, %y: i32, %p: i1) {
  %three = arith.constant 3 : i32
  %minus = arith.constant -1 : i32
  scf.for %i = %x to %y step %three : i32 {
    %safe = arith.divsi %x, %three : i32
    %overflows = arith.divsi %x, %minus : i32
    %traps = arith.divsi %x, %y : i32
  }
  affine.for %i = 0 to 2 {
    %runs = arith.divsi %x, %y : i32
    cf.assert %p, "not zero"
    %guarded = arith.remsi %y, %x : i32
  }
  return
}

// CHECK-LABEL: @loads
// CHECK: %known = memref.load
// CHECK: scf.for
// CHECK: %wild = memref.load
// CHECK: %argument = memref.load
// CHECK: affine.for %i
// CHECK: %row = memref.load
// CHECK: affine.for %j
// CHECK: %changed = memref.load
func.func @loads(%m: memref<4xi32>, %n: index, %x: i32) {
  %c1 = arith.constant 1 : index
  %own = memref.alloca() : memref<4xi32>
  scf.for %i = %c1 to %n step %c1 {
    %known = memref.load %own[%c1] : memref<4xi32>
    %wild = memref.load %own[%n] : memref<4xi32>
    %argument = memref.load %m[%c1] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %row = memref.load %m[%n] : memref<4xi32>
      %changed = memref.load %own[%n] : memref<4xi32>
      memref.store %x, %own[%j] : memref<4xi32>
    }
    memref.store %x, %m[%i] : memref<4xi32>
  }
  return
}

// Once bufferized, it would be a load that the condition guards.
// CHECK-LABEL: @tensors_stay_under_conditions
// CHECK: %always = tensor.extract
// CHECK: scf.if
// CHECK: %guarded = tensor.extract
func.func @tensors_stay_under_conditions(%t: tensor<?xi32>, %n: index, %p: i1) {
  affine.for %i = 0 to %n {
    %always = tensor.extract %t[%n] : tensor<?xi32>
    scf.if %p {
      %guarded = tensor.extract %t[%n] : tensor<?xi32>
    }
  }
  return
}

// CHECK-LABEL: @other_regions_keep_their_ops
// CHECK: gpu.launch
// CHECK: gpu.thread_id
// CHECK: vector.mask
// CHECK: vector.reduction
// CHECK: memref.alloc
func.func @other_regions_keep_their_ops(%n: index, %v: vector<4xi32>, %on: vector<4xi1>) {
  affine.for %i = 0 to 4 {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
               threads(%tx, %ty, %tz) in (%sx = %i, %sy = %n, %sz = %n) {
      %id = gpu.thread_id x
      gpu.terminator
    }
    %varies = vector.create_mask %i : vector<4xi1>
    %sum = vector.mask %varies { vector.reduction <add>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32
    %new = memref.alloc() : memref<i32>
  }
  return
}

// Both bodies use the same names.
// CHECK-LABEL: @names_stay_apart
// CHECK: scf.if
// CHECK: scf.while
func.func @names_stay_apart(%x: i32, %p: i1) {
  scf.while : () -> () {
    %0 = scf.if %p -> i32 {
      %1 = arith.muli %x, %x : i32
      scf.yield %1 : i32
    } else {
      scf.yield %x : i32
    }
    scf.condition(%p)
  } do {
    %0 = arith.addi %x, %x : i32
    scf.yield
  }
  %0 = arith.subi %x, %x : i32
  %1 = arith.xori %x, %x : i32
  return
}

// CHECK-LABEL: @assumptions_in_a_loop_that_may_not_run
// CHECK: affine.delinearize_index %n into (4, 8)
// CHECK: affine.for
// CHECK: affine.delinearize_index %n into (4, %d)
// CHECK: memref.assume_alignment
func.func @assumptions_in_a_loop_that_may_not_run(%n: index, %d: index, %m: memref<4xi32>) {
  affine.for %i = 0 to %d {
    %fixed:2 = affine.delinearize_index %n into (4, 8) : index, index
    %parts:2 = affine.delinearize_index %n into (4, %d) : index, index
    %aligned = memref.assume_alignment %m, 64 : memref<4xi32>
  }
  return
}

// Each op that stays is sound only where it stands.
// CHECK-LABEL: @pure_ops_that_need_their_guard
// CHECK: %half = affine.apply
// CHECK: affine.for
// CHECK: %share = affine.apply
// CHECK: affine.if
// CHECK: memref.distinct_objects
// CHECK: scf.if
// CHECK: affine.delinearize_index
// CHECK: memref.assume_alignment
func.func @pure_ops_that_need_their_guard(%p: i1, %n: index, %d: index, %m: memref<4xi32>, %k: memref<4xi32>) {
  affine.for %i = 0 to %d {
    %half = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%n]
    %share = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1 + 1)>()[%n, %d]
    %picked = affine.if affine_set<()[s0, s1] : (s0 mod s1 == 0)>()[%n, %d] -> index {
      affine.yield %n : index
    } else {
      affine.yield %d : index
    }
    %a, %b = memref.distinct_objects %m, %k : memref<4xi32>, memref<4xi32>
    scf.if %p {
      %parts:2 = affine.delinearize_index %d into (4, %n) : index, index
      %aligned = memref.assume_alignment %m, 64 : memref<4xi32>
    }
  }
  return
}
