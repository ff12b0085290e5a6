// RUN: tenure-opt --load-dialect=%root/examples/accel.ops %s --plan-memory --remarks \
// RUN:   --verify-diagnostics | FileCheck %s
// RUN: tenure-opt --load-dialect=%root/examples/accel.ops %s --plan-memory=arena=global 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GLOBAL
// GLOBAL: warning: {{.*}} cannot be a global because its buffers come from a pool

// RUN: tenure-opt --load-dialect=%root/examples/accel.ops %s --plan-memory=arena=argument 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ARGUMENT
// ARGUMENT-DAG: warning: {{.*}} because its pool cannot be asked for its alignment
// ARGUMENT-DAG: @banks(%out: !m, %arena: memref<16xi8>, %arena_0: memref<32xi8>)
// ARGUMENT-DAG: @wide_vectors()

!m = memref<2xi64>

// CHECK:      %[[NEAR:.*]] = accel.alloc in "near"() : memref<16xi8>
// CHECK:      %a = memref.view %[[NEAR]]
// CHECK-NEXT: %[[FAR:.*]] = accel.alloc in "far"() : memref<32xi8>
// CHECK:      accel.free %[[FAR]] in "far"
// CHECK:      accel.free %[[NEAR]] in "near"
// expected-remark @+2 {{an arena of 16 bytes in the pool 'scratch' ("near"), aligned to 16, holds 2 buffers}}
// expected-remark @+1 {{an arena of 32 bytes in the pool 'scratch' ("far"), aligned to 16, holds 2 buffers}}
func.func @banks(%out: !m) {
  %a = accel.alloc in "near" () : !m
  %b = accel.alloc in "far" () : !m
  accel.copy %a, %b : !m to !m
  %c = accel.alloc in "far" () : !m
  accel.copy %b, %c : !m to !m
  %d = accel.alloc in "near" () : !m
  accel.copy %c, %d : !m to !m
  accel.copy %d, %out : !m to !m
  // expected-remark @+1 {{an arena could not keep its alignment}}
  %aligned = accel.alloc in "near" () {alignment = 64} : !m
  return
}

func.func @wide_vectors() {
  // expected-remark @+1 {{it has none to share with}}
  %a = accel.alloc () : memref<vector<8xf32>>
  return
}
