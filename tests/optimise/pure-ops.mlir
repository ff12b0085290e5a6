// RUN: tenure-opt --cse --allow-unregistered-dialect %s | FileCheck %s
// RUN: tenure-opt --cse --allow-unregistered-dialect %s | mlir-opt-22 --allow-unregistered-dialect

// CHECK-LABEL: @operands_commute
// CHECK-NEXT: %a = arith.addi
// CHECK-NEXT: %c = arith.subi
// CHECK-NEXT: %d = arith.subi
// CHECK-NEXT: return %a, %a, %c, %d
func.func @operands_commute(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %a = arith.addi %x, %y : i32
  %b = arith.addi %y, %x : i32
  %c = arith.subi %x, %y : i32
  %d = arith.subi %y, %x : i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: @attributes_count
// CHECK: return %a, %b, %c
func.func @attributes_count(%x: i32) -> (i32, i32, i32) {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x overflow<nsw> : i32
  %c = arith.addi %x, %x {my.tag} : i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @hidden_by_a_region
// CHECK: %after = arith.muli
func.func @hidden_by_a_region(%x: i32) -> (i32, i32) {
  %r = scf.execute_region -> i32 {
    %inside = arith.muli %x, %x : i32
    scf.yield %inside : i32
  }
  %after = arith.muli %x, %x : i32
  return %r, %after : i32, i32
}

// CHECK-LABEL: @unknown_op_may_be_isolated
// CHECK: "my.use"(%inner, %inner)
func.func @unknown_op_may_be_isolated() -> i32 {
  %outer = arith.constant 1 : i32
  "my.region"() ({
    %inner = arith.constant 1 : i32
    %again = arith.constant 1 : i32
    "my.use"(%inner, %again) : (i32, i32) -> ()
  }) : () -> ()
  return %outer : i32
}

// CHECK-LABEL: @equal_bodies
// CHECK: return %a, %a, %c
func.func @equal_bodies(%t: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %a = linalg.map ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) (%x: f32, %o: f32) {
    %k = arith.constant 2.0 : f32
    %y = arith.subf %x, %k : f32
    linalg.yield %y : f32
  }
  %b = linalg.map ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) (%x: f32, %o: f32) {
    %k = arith.constant 2.0 : f32
    %y = arith.subf %x, %k : f32
    linalg.yield %y : f32
  }
  %c = linalg.map ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) (%x: f32, %o: f32) {
    %k = arith.constant 2.0 : f32
    %y = arith.subf %k, %x : f32
    linalg.yield %y : f32
  }
  return %a, %b, %c : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// Fewer lanes take part under the condition.
// CHECK-LABEL: @shuffles_stay_in_their_block
// CHECK-COUNT-2: gpu.shuffle
// CHECK-NOT: gpu.shuffle
func.func @shuffles_stay_in_their_block(%x: f32, %n: i32, %p: i1) -> (f32, f32) {
  %a, %u = gpu.shuffle xor %x, %n, %n : f32
  %b, %v = gpu.shuffle xor %x, %n, %n : f32
  %r = scf.if %p -> f32 {
    %c, %w = gpu.shuffle xor %x, %n, %n : f32
    scf.yield %c : f32
  } else {
    scf.yield %b : f32
  }
  return %a, %r : f32, f32
}

// CHECK-LABEL: @allocations_never_merge
// CHECK: return %a, %b
func.func @allocations_never_merge() -> (memref<4xf32>, memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  return %a, %b : memref<4xf32>, memref<4xf32>
}
