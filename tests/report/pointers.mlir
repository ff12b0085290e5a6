// RUN: %tenure report --load-dialect=%S/../check/Inputs/pointers.ops %s | FileCheck %s
// A dialect's pointer is followed to its free through a view and a merge. So only one of the first
// two allocations is there at a time, and neither is there with the last.

// CHECK: heap {{.*}}400 B 400 400 B 3
func.func @main(%c: i1) {
  %few = arith.constant 25 : index
  %many = arith.constant 100 : index
  %m = scf.if %c -> !ptrs.p {
    %p = ptrs.new %few x f32 : !ptrs.p
    scf.yield %p : !ptrs.p
  } else {
    %p = ptrs.new %many x f32 : !ptrs.p
    scf.yield %p : !ptrs.p
  }
  %view = ptrs.cast %m : !ptrs.p
  ptrs.delete %view : !ptrs.p
  %last = ptrs.new %few x f64 : !ptrs.p
  ptrs.delete %last : !ptrs.p
  return
}
