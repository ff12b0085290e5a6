// No pass shortens the time for which unseen code may use a buffer, or piles up slots through it.
// RUN: tenure-opt %s --promote-buffers-to-stack | FileCheck %s --check-prefix=STACK
// RUN: tenure-opt %s --buffer-loop-hoisting | FileCheck %s --check-prefix=HOIST
// RUN: tenure-opt %s --tenure-pipeline | FileCheck %s

!m = memref<2xi64>
!large = memref<8192xi64>
func.func private @submit(!m)
func.func private @submit_large(!large)
func.func private @wait()
func.func private @nothing(%m: !large) {
  return
}

// STACK-LABEL: @one_job_for_each_trip
// STACK-NEXT:  affine.for
// STACK-NEXT:  memref.alloc()
func.func @one_job_for_each_trip() {
  affine.for %i = 0 to 4 {
    %job = memref.alloc() : !m
    func.call @submit(%job) : (!m) -> ()
  }
  call @wait() : () -> ()
  return
}

// HOIST-LABEL: @may_be_entered_again
// HOIST-NEXT:  affine.for
// HOIST-NEXT:  memref.alloca
func.func @may_be_entered_again(%n: index) {
  affine.for %i = 0 to %n {
    %slot = memref.alloca() : !large
    func.call @submit_large(%slot) : (!large) -> ()
  }
  call @wait() : () -> ()
  return
}

// CHECK-LABEL: @kept_by_an_idle_call
// CHECK:       call @submit_large
// CHECK-NOT:   memref.dealloc
// CHECK:       call @wait
// CHECK:       memref.dealloc
func.func @kept_by_an_idle_call(%c: i1) {
  %job = memref.alloc() : !large
  call @submit_large(%job) : (!large) -> ()
  cf.cond_br %c, ^wait, ^leave
^wait:
  call @wait() : () -> ()
  call @nothing(%job) : (!large) -> ()
  return
^leave:
  return
}
