// RUN: tenure-opt --buffer-deallocation-pipeline %s 2>/dev/null | FileCheck %s

// CHECK-LABEL: func.func @wait_in_a_scope
// CHECK:      async.await
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
func.func @wait_in_a_scope(%x: i64) {
  %a = memref.alloc() : memref<i64>
  %token = async.execute {
    memref.store %x, %a[] : memref<i64>
    async.yield
  }
  memref.alloca_scope {
    async.await %token : !async.token
  }
  return
}

func.func private @other_work()

// CHECK-LABEL: func.func @unused_future
// CHECK-NOT:  async.await
// CHECK:      call @other_work
// CHECK-NEXT: async.await %token
// CHECK-NEXT: %[[BUFFER:.*]] = async.await %future
// CHECK-NEXT: memref.dealloc %[[BUFFER]]
func.func @unused_future() {
  %token, %future = async.execute -> !async.value<memref<i64>> {
    %a = memref.alloc() : memref<i64>
    async.yield %a : memref<i64>
  }
  call @other_work() : () -> ()
  async.await %token : !async.token
  return
}

// CHECK-LABEL: func.func @future_of_a_future
// CHECK-NOT:  memref.dealloc
// CHECK:      memref.load
// CHECK-NEXT: %[[BUFFER:.*]] = async.await %outer
// CHECK-NEXT: memref.dealloc %[[BUFFER]]
func.func @future_of_a_future() -> i64 {
  %token, %outer = async.execute -> !async.value<memref<i64>> {
    %done, %inner = async.execute -> !async.value<memref<i64>> {
      %a = memref.alloc() : memref<i64>
      async.yield %a : memref<i64>
    }
    %b = async.await %inner : !async.value<memref<i64>>
    async.yield %b : memref<i64>
  }
  %c = async.await %outer : !async.value<memref<i64>>
  %x = memref.load %c[] : memref<i64>
  return %x : i64
}

// The wait of the next trip is for another tag.
// CHECK-LABEL: func.func @tag_changes
// CHECK-NOT: memref.dealloc
// CHECK:     return
func.func @tag_changes(%to: memref<4xf32, 1>, %tags: memref<8xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %from = memref.alloc() : memref<4xf32>
  cf.br ^head(%c0 : index)
^head(%i: index):
  memref.dma_wait %tags[%i], %c1 : memref<8xi32>
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  memref.dma_start %from[%c0], %to[%c0], %c1, %tags[%i] : memref<4xf32>, memref<4xf32, 1>, memref<8xi32>
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^exit:
  return
}
