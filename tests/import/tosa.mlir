// DEFINE: %{load} = --load-dialect=%t.ops --load-dialect=%root/examples/tosa-additions.ops
// RUN: %dump-records %mlir-include/mlir/Dialect/Tosa/IR/TosaOps.td | %tenure import --dialect=tosa -o %t.ops 2> %t.summary
// RUN: FileCheck %s --check-prefix=SUMMARY < %t.summary
// RUN: %roundtrip %s %{load}
// RUN: tenure-opt %{load} %s --split-input-file | FileCheck %s
// RUN: tenure-opt %{load} %s --split-input-file --cse --buffer-deallocation-pipeline \
// RUN:   | mlir-opt-22 --split-input-file | FileCheck %s --check-prefix=PASSES

// SUMMARY: tosa: 94 ops, 77 with custom syntax, 90 with declared effects
// SUMMARY: 4 undeclared, which may do anything: custom, variable, variable_read, variable_write

// CHECK-LABEL: func @layer
// CHECK: %shape = tosa.const_shape {values = dense<[1, 64]> : tensor<2xindex>} : () -> !tosa.shape<2>
// CHECK: %flat = tosa.reshape %scaled, %shape : (tensor<1x4x4x4xf32>, !tosa.shape<2>) -> tensor<1x64xf32>
// CHECK: %relu = tosa.clamp %flat {max_val
func.func @layer(%x: tensor<1x4x4x3xf32>, %w: tensor<4x1x1x3xf32>, %b: tensor<4xf32>) -> tensor<1x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %conv = tosa.conv2d %x, %w, %b, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, local_bound = true}
      : (tensor<1x4x4x3xf32>, tensor<4x1x1x3xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x4xf32>
  %scaled = tosa.mul %conv, %conv, %shift : (tensor<1x4x4x4xf32>, tensor<1x4x4x4xf32>, tensor<1xi8>) -> tensor<1x4x4x4xf32>
  %shape = tosa.const_shape {values = dense<[1, 64]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.reshape %scaled, %shape : (tensor<1x4x4x4xf32>, !tosa.shape<2>) -> tensor<1x64xf32>
  %relu = tosa.clamp %flat {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<1x64xf32>) -> tensor<1x64xf32>
  %both = tosa.concat %flat, %relu {axis = 1 : i32} : (tensor<1x64xf32>, tensor<1x64xf32>) -> tensor<1x128xf32>
  %sum = tosa.reduce_sum %both {axis = 1 : i32} : (tensor<1x128xf32>) -> tensor<1x1xf32>
  return %sum : tensor<1x1xf32>
}

// -----

// A check that came from a trait lets through what MLIR does.
func.func @loose_types(%x: tensor<?x4xf32>, %any: tensor<*xf32>, %q: tensor<4x!quant.uniform<i8:f32, 0.5>>) -> (tensor<2x?xf32>, tensor<4xf32>, tensor<4x!quant.uniform<i8:f32, 0.25>>) {
  %a = tosa.abs %x : (tensor<?x4xf32>) -> tensor<2x?xf32>
  %b = tosa.exp %any : (tensor<*xf32>) -> tensor<4xf32>
  %c = tosa.identity %q : (tensor<4x!quant.uniform<i8:f32, 0.5>>) -> tensor<4x!quant.uniform<i8:f32, 0.25>>
  return %a, %b, %c : tensor<2x?xf32>, tensor<4xf32>, tensor<4x!quant.uniform<i8:f32, 0.25>>
}

// -----

// Pure ops merge, in either order if they commute, and go when unused. Undeclared ones stay.
// PASSES-LABEL: func @merges
// PASSES-NEXT: %[[SUM:.*]] = tosa.add
// PASSES-NEXT: tosa.sub %arg0, %arg1
// PASSES-NEXT: tosa.sub %arg1, %arg0
// PASSES-NEXT: tosa.custom %[[SUM]], %[[SUM]]
// PASSES-NEXT: tosa.custom %[[SUM]], %[[SUM]]
// PASSES-NEXT: return
!t = tensor<4xf32>
func.func @merges(%x: !t, %y: !t) -> (!t, !t) {
  %a = tosa.add %x, %y : (!t, !t) -> !t
  %b = tosa.add %y, %x : (!t, !t) -> !t
  %unused = tosa.tanh %x : (!t) -> !t
  %c = tosa.sub %x, %y : (!t, !t) -> !t
  %d = tosa.sub %y, %x : (!t, !t) -> !t
  %e = tosa.custom %a, %b {operator_name = "log", domain_name = "my", implementation_attrs = ""} : (!t, !t) -> !t
  %f = tosa.custom %a, %b {operator_name = "log", domain_name = "my", implementation_attrs = ""} : (!t, !t) -> !t
  return %c, %d : !t, !t
}

// -----

// GENERIC ONLY. A region op has the effects of what is inside it.
// PASSES-LABEL: func @regions
// PASSES-NEXT: tosa.cond_if
// PASSES-NEXT: tosa.custom
// PASSES-NOT: tosa.cond_if
// PASSES: return
!t = tensor<4xf32>
func.func @regions(%c: tensor<i1>, %x: !t) {
  %loud = "tosa.cond_if"(%c) ({
    %y = tosa.custom %x {operator_name = "log", domain_name = "my", implementation_attrs = ""} : (!t) -> !t
    tosa.yield %y : !t
  }, {
    tosa.yield %x : !t
  }) : (tensor<i1>) -> !t
  %quiet = "tosa.cond_if"(%c) ({
    %y = tosa.abs %x : (!t) -> !t
    tosa.yield %y : !t
  }, {
    tosa.yield %x : !t
  }) : (tensor<i1>) -> !t
  return
}

// -----

// GENERIC ONLY, as MLIR prints it: there the mode is a bare word.
// CHECK-LABEL: func @mode
// CHECK-NEXT: tosa.maximum %x, %x {nan_mode = #tosa.nan_mode<IGNORE>}
func.func @mode(%x: tensor<4xf32>) {
  %a = "tosa.maximum"(%x, %x) <{nan_mode = #tosa.nan_mode<IGNORE>}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
