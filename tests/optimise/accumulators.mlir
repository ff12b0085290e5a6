// RUN: tenure-opt --carry-accumulators --remarks --verify-diagnostics %s | FileCheck %s
// RUN: tenure-opt --carry-accumulators %s | mlir-opt-22

func.func private @unseen()

// The place is touched only if the loop runs.
// CHECK-LABEL: @guarded
// CHECK: %[[RUNS:.*]] = arith.cmpi slt, %{{.*}}, %n
// CHECK-NEXT: scf.if %[[RUNS]]
// CHECK-NEXT: memref.load
// CHECK: iter_args
// CHECK-NEXT: arith.addi
// CHECK-NEXT: affine.yield
// CHECK: scf.if %[[RUNS]]
// CHECK-NEXT: memref.store
func.func @guarded(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  affine.for %i = 0 to %n {
    %old = memref.load %m[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %m[%k] : memref<?xi32>
  }
  return
}

// A store before the loop shows that the place may be written.
// CHECK-LABEL: @stored_before
// CHECK-NOT: arith.cmpi
// CHECK: iter_args
// CHECK-NOT: memref.
// CHECK: affine.yield
// CHECK: memref.store
func.func @stored_before(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  %zero = arith.constant 0 : i32
  memref.store %zero, %m[%k] : memref<?xi32>
  affine.for %i = 0 to %n {
    %old = memref.load %m[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    scf.if %c {
      memref.store %new, %m[%k] : memref<?xi32>
    }
  }
  return
}

// The argument may be constant, or read by another thread, while %c is false.
// CHECK-LABEL: @conditional
// CHECK-NOT: iter_args
func.func @conditional(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  affine.for %i = 0 to %n {
    %old = memref.load %m[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    scf.if %c {
      // expected-remark @+1 {{since the loop might not have accessed it}}
      memref.store %new, %m[%k] : memref<?xi32>
    }
  }
  return
}

// The call may give the place to another thread.
// CHECK-LABEL: @handed_over
// CHECK-NOT: iter_args
func.func @handed_over(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  %zero = arith.constant 0 : i32
  memref.store %zero, %m[%k] : memref<?xi32>
  func.call @unseen() : () -> ()
  affine.for %i = 0 to %n {
    %old = memref.load %m[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    scf.if %c {
      // expected-remark @+1 {{since the loop might not have accessed it}}
      memref.store %new, %m[%k] : memref<?xi32>
    }
  }
  return
}

// Arguments may overlap.
// CHECK-LABEL: @aliased
// CHECK-NOT: iter_args
func.func @aliased(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  affine.for %i = 0 to %n {
    // expected-note @+1 {{this may access it}}
    %x = memref.load %other[%i] : memref<?xi32>
    %old = memref.load %m[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    // expected-remark @+1 {{since something else in the loop may access it}}
    memref.store %new, %m[%k] : memref<?xi32>
  }
  return
}

// Unseen code may read an argument.
// CHECK-LABEL: @seen_by_call
// CHECK-NOT: iter_args
func.func @seen_by_call(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  affine.for %i = 0 to %n {
    %old = memref.load %m[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    // expected-remark @+1 {{since something else in the loop may access it}}
    memref.store %new, %m[%k] : memref<?xi32>
    // expected-note @+1 {{this may access it}}
    func.call @unseen() : () -> ()
  }
  return
}

// It cannot read a private buffer.
// CHECK-LABEL: @hidden_from_call
// CHECK: iter_args
func.func @hidden_from_call(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  %own = memref.alloc(%n) : memref<?xi32>
  affine.for %i = 0 to %n {
    %old = memref.load %own[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    memref.store %new, %own[%k] : memref<?xi32>
    func.call @unseen() : () -> ()
  }
  return
}

// The assertion may be what keeps the index in bounds.
// CHECK-LABEL: @asserted
// CHECK-NOT: iter_args
func.func @asserted(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  %own = memref.alloc(%n) : memref<?xi32>
  affine.for %i = 0 to %n {
    cf.assert %c, "in bounds"
    %old = memref.load %own[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    // expected-remark @+1 {{since the loop might not have accessed it}}
    memref.store %new, %own[%k] : memref<?xi32>
  }
  return
}

// The vector covers the place and more.
// CHECK-LABEL: @overlapped
// CHECK-NOT: iter_args
func.func @overlapped(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  affine.for %i = 0 to %n {
    // expected-note @+1 {{this may access it}}
    %v = vector.load %m[%k] : memref<?xi32>, vector<4xi32>
    %old = memref.load %m[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    // expected-remark @+1 {{since something else in the loop may access it}}
    memref.store %new, %m[%k] : memref<?xi32>
  }
  return
}

// A parallel loop carries nothing.
// CHECK-LABEL: @parallel
// CHECK-NOT: iter_args
func.func @parallel(%m: memref<?xi32>, %other: memref<?xi32>, %k: index, %n: index, %c: i1) {
  affine.for %i = 0 to %n {
    %old = memref.load %m[%k] : memref<?xi32>
    %new = arith.addi %old, %old : i32
    // expected-remark @+1 {{since it is accessed in a region that cannot pass a value on}}
    memref.store %new, %m[%k] : memref<?xi32>
    affine.parallel (%j) = (0) to (4) {
      // expected-note @+1 {{this may access it}}
      %x = memref.load %m[%k] : memref<?xi32>
    }
  }
  return
}
