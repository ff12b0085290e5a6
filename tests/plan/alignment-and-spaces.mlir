// RUN: tenure-opt %s --plan-memory --verify-diagnostics | mlir-opt-22 | FileCheck %s

func.func private @three(memref<3xi8>, memref<3xi8>, memref<3xi8>)

// CHECK-LABEL: @declared
// CHECK: memref.alloc() {alignment = 64 : i64} : memref<131xi8>
// expected-remark @+1 {{an arena of 131 bytes, aligned to 64, holds 3 buffers; the load is 9}}
func.func @declared() {
  %a = memref.alloc() {alignment = 64} : memref<3xi8>
  %b = memref.alloc() {alignment = 64} : memref<3xi8>
  %c = memref.alloc() {alignment = 64} : memref<3xi8>
  call @three(%a, %b, %c) : (memref<3xi8>, memref<3xi8>, memref<3xi8>) -> ()
  return
}

// A vector is padded to a power of two, and aligned to that.
// expected-remark @+1 {{an arena of 64 bytes, aligned to 32}}
func.func @vectors() {
  %a = memref.alloc() : memref<vector<5xf32>>
  %b = memref.alloc() : memref<vector<5xf32>>
  memref.copy %a, %b : memref<vector<5xf32>> to memref<vector<5xf32>>
  return
}

// expected-remark @+1 {{an arena of 17 bytes, aligned to 16}}
func.func @empty_buffers_have_their_own_addresses() {
  %a = memref.alloc() : memref<0xf32>
  %b = memref.alloc() : memref<0xf32>
  memref.copy %a, %b : memref<0xf32> to memref<0xf32>
  return
}

// CHECK-LABEL: @spaces
// CHECK-DAG: memref.alloc() {{.*}} : memref<16xi8>
// CHECK-DAG: memref.alloc() {{.*}} : memref<16xi8, 1>
// CHECK-COUNT-2: memref.dealloc
// expected-remark @+2 {{an arena of 16 bytes, aligned}}
// expected-remark @+1 {{an arena of 16 bytes in memory space 1, aligned}}
func.func @spaces() {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32, 1>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32, 1>
  %c = memref.alloc() : memref<4xf32>
  %d = memref.alloc() : memref<4xf32, 1>
  memref.copy %c, %d : memref<4xf32> to memref<4xf32, 1>
  return
}
