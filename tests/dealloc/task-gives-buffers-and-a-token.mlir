// RUN: tenure-opt %s --load-dialect=%S/Inputs/stream.ops --buffer-deallocation-pipeline -o %t
// RUN: FileCheck %s --implicit-check-not=memref.dealloc < %t
// RUN: tenure check --strict --load-dialect=%S/Inputs/stream.ops %t
// RUN: sed '/stream.await/d' %t | not tenure check --load-dialect=%S/Inputs/stream.ops | FileCheck %s --check-prefix=EARLY
// EARLY: error: %new {{.*}} [free-during-task]
!m = memref<8xf32>

// CHECK: stream.await
// CHECK-NEXT: memref.dealloc %new
// CHECK-NEXT: memref.load %same
// CHECK-NEXT: memref.dealloc %outer
func.func @f(%i: index) -> f32 {
  %outer = memref.alloc() : !m
  %new, %same, %done = "stream.execute"() ({
    %made = memref.alloc() : !m
    memref.copy %outer, %made : !m to !m
    "stream.yield"(%made, %outer) : (!m, !m) -> ()
  }) : () -> (!m, !m, !stream.timepoint)
  "stream.await"(%done) : (!stream.timepoint) -> ()
  %x = memref.load %same[%i] : !m
  return %x : f32
}
