// A call whose callee is optional, and a loop with a result that it does not carry.
// DEFINE: %{opt} = tenure-opt --load-dialect=%root/examples/fir.ops
// RUN: %{opt} %s --canonicalize --cse | FileCheck %s
// RUN: %{opt} %s --mlir-print-op-generic | %{opt} | FileCheck %s
// RUN: sed 's/fir.result %%next, %%sum : index, f32/fir.result %%next, %%next : index, index/' %s \
// RUN:   | not %{opt} 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: error: 'fir.result' {{.*}}passes 'index' as value #0

// CHECK-LABEL: @sum(
// CHECK: %r:2 = fir.do_loop %i = %from to %to step %by iter_args(%old = %x) -> (index, f32) {
// CHECK: fir.call %f(%old) : (f32) -> f32
// CHECK: fir.call @sum_of(%y) fastmath<contract> : (f32) -> f32
// CHECK: return %r#0, %r#1
func.func private @sum_of(f32) -> f32
func.func @sum(%from: index, %to: index, %by: index, %x: f32, %f: (f32) -> f32) -> (index, f32) {
  %r:2 = fir.do_loop %i = %from to %to step %by iter_args(%old = %x) -> (index, f32) {
    %y = fir.call %f(%old) : (f32) -> f32
    %sum = fir.call @sum_of(%y) fastmath<contract> : (f32) -> f32
    %next = arith.addi %i, %by : index
    fir.result %next, %sum : index, f32
  }
  return %r#0, %r#1 : index, f32
}
