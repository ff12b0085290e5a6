// A buffer that unseen code was given lives past the last op that may use it or wait for that.
// RUN: tenure-opt %s --allow-unregistered-dialect --buffer-deallocation-pipeline | FileCheck %s
// RUN: tenure-opt %s --allow-unregistered-dialect --buffer-deallocation-pipeline \
// RUN:   --buffer-deallocation-pipeline | FileCheck %s
// RUN: tenure-opt %s --allow-unregistered-dialect --buffer-deallocation-pipeline \
// RUN:   --unknown-ops=borrow | FileCheck %s --check-prefix=BORROW

!m = memref<i64>
func.func private @submit(!m)
func.func private @look(!m {llvm.nocapture})
func.func private @start() -> !m
func.func private @wait()
func.func private @submit_through(%m: !m) {
  call @submit(%m) : (!m) -> ()
  return
}
func.func private @wait_through(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  scf.if %done {
    func.call @wait() : () -> ()
  } else {
    %less = arith.subi %n, %c1 : index
    func.call @wait_through(%less) : (index) -> ()
  }
  return
}
func.func private @compute() {
  return
}

// CHECK-LABEL: @until_the_last_wait
// CHECK:       call @submit
// CHECK-NEXT:  call @wait
// CHECK-NEXT:  call @compute
// CHECK-NEXT:  call @wait
// CHECK-NEXT:  memref.dealloc %a
// CHECK-NEXT:  call @compute
// BORROW-LABEL: @until_the_last_wait
// BORROW:      call @submit
// BORROW-NEXT: memref.dealloc %a
func.func @until_the_last_wait() {
  %a = memref.alloc() : !m
  call @submit(%a) : (!m) -> ()
  call @wait() : () -> ()
  call @compute() : () -> ()
  call @wait() : () -> ()
  call @compute() : () -> ()
  return
}

// CHECK-LABEL: @no_longer_than_the_input_says
// CHECK:       call @wait
// CHECK-NEXT:  memref.dealloc %a
// CHECK-NEXT:  call @compute
// CHECK-NEXT:  call @wait
// CHECK-NEXT:  return
func.func @no_longer_than_the_input_says() {
  %a = memref.alloc() : !m
  call @submit(%a) : (!m) -> ()
  call @wait() : () -> ()
  call @compute() : () -> ()
  memref.dealloc %a : !m
  call @wait() : () -> ()
  return
}

// CHECK-LABEL: @a_promise_lifts_it
// CHECK:       call @look
// CHECK-NEXT:  memref.dealloc %a
func.func @a_promise_lifts_it() {
  %a = memref.alloc() : !m
  call @look(%a) : (!m) -> ()
  call @wait() : () -> ()
  return
}

// CHECK-LABEL: @through_helpers
// CHECK-NOT:   memref.dealloc
// CHECK:       call @wait_through
// CHECK-NEXT:  memref.dealloc %a
func.func @through_helpers(%n: index) {
  %a = memref.alloc() : !m
  call @submit_through(%a) : (!m) -> ()
  call @wait_through(%n) : (index) -> ()
  return
}

// CHECK-LABEL: @a_result_of_unseen_code
// CHECK-NOT:   memref.dealloc
// CHECK:       call @wait
// CHECK:       memref.dealloc %base
func.func @a_result_of_unseen_code() {
  %a = call @start() : () -> !m
  call @wait() : () -> ()
  return
}

// CHECK-LABEL: @through_a_merge_in_a_region
// CHECK-NOT:   memref.dealloc
// CHECK:       call @wait
// CHECK-DAG:   memref.dealloc %a
// CHECK-DAG:   memref.dealloc %b
// CHECK:       return
func.func @through_a_merge_in_a_region(%c: i1, %d: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  scf.if %d {
    %m = arith.select %c, %a, %b : !m
    func.call @submit(%m) : (!m) -> ()
  }
  call @wait() : () -> ()
  return
}

// CHECK-LABEL: @a_free_in_a_later_block
// CHECK-NOT:   memref.dealloc
// CHECK:       call @wait
// CHECK-NOT:   memref.dealloc
// CHECK:       ^end:
// CHECK-NEXT:  memref.dealloc %a
func.func @a_free_in_a_later_block(%c: i1) {
  %a = memref.alloc() : !m
  call @submit(%a) : (!m) -> ()
  cf.br ^test
^test:
  cf.cond_br %c, ^poll, ^end
^poll:
  call @wait() : () -> ()
  cf.cond_br %c, ^test, ^end
^end:
  call @compute() : () -> ()
  memref.dealloc %a : !m
  return
}

// CHECK-LABEL: @blocks_that_mlir_merges
// CHECK-NOT:   memref.dealloc
// CHECK:       call @wait
// CHECK-NEXT:  memref.dealloc %a
func.func @blocks_that_mlir_merges() {
  %a = memref.alloc() : !m
  call @submit(%a) : (!m) -> ()
  cf.br ^next
^next:
  call @wait() : () -> ()
  return
}

// CHECK-LABEL: @each_iteration
// CHECK:       call @wait
// CHECK-NEXT:  memref.dealloc %a
// CHECK-NEXT:  }
func.func @each_iteration(%n: index) {
  affine.for %i = 0 to %n {
    %a = memref.alloc() : !m
    func.call @submit(%a) : (!m) -> ()
    func.call @wait() : () -> ()
  }
  call @wait() : () -> ()
  return
}

// CHECK-LABEL: @an_undeclared_region
// CHECK-NOT:   memref.dealloc
// CHECK:       memref.atomic_rmw
// CHECK-NEXT:  memref.dealloc %a
func.func @an_undeclared_region(%x: i64, %flag: !m) {
  %a = memref.alloc() : !m
  "my.spawn"() ({
    memref.store %x, %a[] : !m
    "my.end"() : () -> ()
  }) : () -> ()
  %old = memref.atomic_rmw addi %x, %flag[] : (i64, !m) -> i64
  return
}

// CHECK-LABEL: @handed_back_through_memory
// CHECK-NOT:   memref.dealloc
// CHECK:       memref.load %back[]
// CHECK-NEXT:  memref.dealloc %a
func.func @handed_back_through_memory(%cell: memref<!m>) -> i64 {
  %a = memref.alloc() : !m
  call @submit(%a) : (!m) -> ()
  %back = memref.load %cell[] : memref<!m>
  %x = memref.load %back[] : !m
  return %x : i64
}

// MLIR inlines these regions before it places its frees.
// CHECK-LABEL: @regions_that_run_once
// CHECK-NEXT:  %a = memref.alloc
// CHECK-NOT:   memref.dealloc
// CHECK:       call @wait
// CHECK-NEXT:  memref.dealloc %a
func.func @regions_that_run_once() {
  affine.for %i = 0 to 1 {
    scf.execute_region {
      %a = memref.alloc() : !m
      func.call @submit(%a) : (!m) -> ()
      scf.yield
    }
  }
  call @wait() : () -> ()
  return
}
