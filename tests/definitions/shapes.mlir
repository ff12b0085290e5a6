// RUN: tenure-opt --load-dialect=%S/Inputs/shapes.ops %s --cse --buffer-deallocation-pipeline \
// RUN:   --verify-diagnostics | FileCheck %s

// A terminator that yields nothing still leads on, and a loop that carries nothing only borrows.
// CHECK-LABEL: @loop_that_carries_nothing
// CHECK:      memref.copy
// CHECK-NEXT: memref.dealloc %inner
// CHECK:      }
// CHECK-NEXT: memref.copy
// CHECK-NEXT: memref.dealloc %outer
func.func @loop_that_carries_nothing(%n: index, %out: memref<f32>, %x: f32) {
  %outer = memref.alloc() : memref<f32>
  odd.times %n {
    %inner = memref.alloc() : memref<f32>
    memref.store %x, %inner[] : memref<f32>
    memref.copy %inner, %outer : memref<f32> to memref<f32>
  }
  memref.copy %outer, %out : memref<f32> to memref<f32>
  return
}

// CHECK-LABEL: @conditional
// CHECK:      memref.copy
// CHECK-NEXT: memref.dealloc %m
// CHECK-NEXT: } else {
// CHECK-NEXT: memref.dealloc %m
func.func @conditional(%c: i1, %out: memref<f32>) {
  %m = memref.alloc() : memref<f32>
  odd.either %c {
    memref.copy %m, %out : memref<f32> to memref<f32>
  }
  return
}

// CHECK-LABEL: @branch_that_takes_no_flag
// CHECK-NOT: memref.dealloc
func.func @branch_that_takes_no_flag(%out: memref<f32>) {
  // expected-note @+1 {{the buffer comes from here}}
  %m = memref.alloc() : memref<f32>
  // expected-warning @+1 {{'odd.goto' may keep it}}
  odd.goto ^next(%m : memref<f32>)
^next(%n: memref<f32>):
  memref.copy %n, %out : memref<f32> to memref<f32>
  return
}

// CHECK-LABEL: @parts_of_a_family
// CHECK:      return %a, %a, %c
func.func @parts_of_a_family() -> (i64, i64, i64) {
  %a = odd.count_users
  odd.add_order
  %b = odd.count_users
  odd.add_anything
  %c = odd.count_users
  return %a, %b, %c : i64, i64, i64
}

// An op that reads a whole resource sees a buffer that is otherwise only written.
// CHECK-LABEL: @swept
// CHECK:      memref.store
func.func @swept(%x: f32) {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  odd.sweep
  return
}

func.func @accesses(%c: i1, %i: index, %a: memref<4xf32>, %x: f32) -> f32 {
  %b = memref.alloc() : memref<4xf32>
  memref.store %x, %b[%i] : memref<4xf32>
  %m = "odd.pick"(%c, %a, %b) : (i1, memref<4xf32>, memref<4xf32>) -> memref<4xf32>
  %s = odd.slice %m[%i] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
  %v = "odd.get"(%s, %i) : (memref<2xf32, strided<[1], offset: ?>>, index) -> f32
  "odd.with_scratch"() ({
  ^body(%scratch: memref<4xf32>):
    memref.copy %scratch, %a : memref<4xf32> to memref<4xf32>
    odd.end
  }) : () -> ()
  return %v : f32
}

// What the format has no place for is not lost.
// CHECK: odd.tagged on tag "a" "b" quiet
// CHECK: "odd.tagged"() <{mode = 0 : i32, note = "b"}>
odd.tagged on tag "a" "b" quiet
"odd.tagged"() <{note = "b"}> : () -> ()
