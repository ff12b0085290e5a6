// RUN: tenure-opt --load-dialect=%S/Inputs/toy.ops --canonicalize %s | FileCheck %s

// CHECK-LABEL: @carried
// CHECK:       "toy.repeat"(%n, %m, %m, %x)
// CHECK-NEXT:  ^bb0(%i: index, %sum: i32):
// CHECK-NEXT:    %next = "toy.plus"(%sum, %x)
// CHECK-NEXT:    "toy.next"(%next)
func.func @carried(%n: index, %m: index, %x: i32) -> i32 {
  %r:3 = "toy.repeat"(%n, %m, %m, %x, %x, %x) ({
  ^bb0(%i: index, %dead: i32, %fixed: i32, %sum: i32):
    %zero = arith.constant 0 : i32
    %same = "toy.plus"(%zero, %fixed) : (i32, i32) -> i32
    %more = "toy.plus"(%dead, %dead) : (i32, i32) -> i32
    %next = "toy.plus"(%sum, %fixed) : (i32, i32) -> i32
    "toy.next"(%more, %same, %next) : (i32, i32, i32) -> ()
  }) : (index, index, index, i32, i32, i32) -> (i32, i32, i32)
  return %r#2 : i32
}

// CHECK-LABEL: @once
// CHECK-NEXT:  %c2 = arith.constant 2
// CHECK-NEXT:  "toy.on_device"
// CHECK-NEXT:    "toy.emit"(%c2)
func.func @once() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  "toy.repeat"(%c2, %c3, %c2) ({
  ^bb0(%i: index):
    "toy.on_device"() ({
      "toy.emit"(%i) : (index) -> ()
      "toy.next"() : () -> ()
    }) : () -> ()
    "toy.next"() : () -> ()
  }) : (index, index, index) -> ()
  return
}
