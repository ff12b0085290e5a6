// RUN: %dump-records %mlir-include/mlir/Dialect/AMDGPU/IR/AMDGPU.td | %tenure import --dialect=amdgpu -o %t.ops 2> %t.summary
// RUN: FileCheck %s --check-prefix=SUMMARY < %t.summary
// RUN: %roundtrip %s --load-dialect=%t.ops
// RUN: tenure-opt --load-dialect=%t.ops %s --split-input-file | FileCheck %s
// RUN: tenure-opt --load-dialect=%t.ops %s --split-input-file --cse --buffer-deallocation-pipeline \
// RUN:   | mlir-opt-22 --split-input-file | FileCheck %s --check-prefix=PASSES

// SUMMARY: amdgpu: 33 ops, 28 with custom syntax, 30 with declared effects
// SUMMARY: 3 undeclared, which may do anything: lds_barrier, memory_counter_wait, sched_barrier

// CHECK-LABEL: func @lanes
// CHECK: amdgpu.dpp %x %x row_shl(1 : i32) {row_mask = 10 : i32} : f32
// CHECK: amdgpu.packed_trunc_2xfp8 %x, undef into undef[word 0] : f32 to vector<4xf8E4M3FNUZ>
// CHECK: amdgpu.sched_barrier allow = <valu|all_vmem>
// CHECK: amdgpu.memory_counter_wait load(1) ds(2)
func.func @lanes(%x: f32, %bits: i32) {
  %a = amdgpu.dpp %x %x row_shl(1 : i32) {row_mask = 10 : i32} : f32
  %b = amdgpu.dpp %x %a row_mirror : f32
  %c = amdgpu.swizzle_bitmode %b 1 2 4 : f32
  %d = amdgpu.permlane_swap %c 16 {fetch_inactive = true} : f32
  %e = amdgpu.packed_trunc_2xfp8 %x, undef into undef[word 0] : f32 to vector<4xf8E4M3FNUZ>
  %f = amdgpu.packed_trunc_2xfp8 %x, %d into %e[word 1] : f32 to vector<4xf8E4M3FNUZ> into vector<4xf8E4M3FNUZ>
  %g = amdgpu.packed_stoch_round_fp8 %x + %bits into undef[2] : f32 to vector<4xf8E4M3FNUZ>
  %h = amdgpu.ext_packed_fp8 %f[1] : vector<4xf8E4M3FNUZ> to f32
  amdgpu.sched_barrier allow = <valu|all_vmem>
  amdgpu.sched_barrier allow = <none>
  amdgpu.memory_counter_wait ds(2) load(1)
  return
}

// -----

// CHECK-LABEL: func @buffers
// CHECK: amdgpu.raw_buffer_load %one[] : memref<f32> -> f32
// CHECK: "amdgpu.raw_buffer_atomic_fadd"(%x, %one)
!fat = memref<8x8xf32, #amdgpu.address_space<fat_raw_buffer>>
!lds = memref<8x8xf32, #gpu.address_space<workgroup>>
func.func @buffers(%m: memref<8x8xf32>, %one: memref<f32>, %lds: !lds, %i: i32, %n: i64, %k: index, %x: f32) {
  %a = amdgpu.raw_buffer_load {boundsCheck = false, indexOffset = 1 : i32} %m[%i, %i] sgprOffset %i : memref<8x8xf32>, i32, i32 -> f32
  %b = amdgpu.raw_buffer_load %one[] : memref<f32> -> f32
  %c = amdgpu.raw_buffer_atomic_cmpswap %a, %b -> %m[%i, %i] : f32 -> memref<8x8xf32>, i32, i32
  "amdgpu.raw_buffer_atomic_fadd"(%x, %one) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (f32, memref<f32>) -> ()
  %fat = amdgpu.fat_raw_buffer_cast %m resetOffset boundsCheck(false) validBytes(%n) : memref<8x8xf32> to !fat
  amdgpu.gather_to_lds %m[%k, %k], %lds[%k, %k] : f32, memref<8x8xf32>, !lds
  %base = amdgpu.make_dma_base %m[%k, %k], %lds[%k, %k] : memref<8x8xf32>, !lds -> !amdgpu.tdm_base<f32>
  %plan = amdgpu.make_dma_descriptor %base globalSize [%k, 8] globalStride [8, 1] sharedSize [8, 8]
      padShared(%i every %i) : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  amdgpu.tensor_load_to_lds %plan : !amdgpu.tdm_descriptor
  return
}

// -----

// A load merges across a write to another buffer, but not across an atomic op on its own, or an
// undeclared barrier. The buffer is freed after its last use.
// PASSES-LABEL: func @loads
// PASSES: %[[A:.*]] = amdgpu.raw_buffer_load %arg0
// PASSES-NEXT: amdgpu.raw_buffer_store
// PASSES-NEXT: amdgpu.raw_buffer_load %alloc
// PASSES-NEXT: memref.dealloc %alloc
// PASSES-NEXT: amdgpu.raw_buffer_atomic_fadd %[[A]]
// PASSES-NEXT: amdgpu.raw_buffer_load %arg0
// PASSES-NEXT: amdgpu.lds_barrier
// PASSES-NEXT: amdgpu.raw_buffer_load %arg0
!m = memref<8xf32>
func.func @loads(%m: !m, %i: i32) -> (f32, f32, f32) {
  %own = memref.alloc() : !m
  %a = amdgpu.raw_buffer_load %m[%i] : !m, i32 -> f32
  amdgpu.raw_buffer_store %a -> %own[%i] : f32 -> !m, i32
  %b = amdgpu.raw_buffer_load %m[%i] : !m, i32 -> f32
  %c = amdgpu.raw_buffer_load %own[%i] : !m, i32 -> f32
  amdgpu.raw_buffer_atomic_fadd %b -> %m[%i] : f32 -> !m, i32
  %d = amdgpu.raw_buffer_load %m[%i] : !m, i32 -> f32
  amdgpu.lds_barrier
  %e = amdgpu.raw_buffer_load %m[%i] : !m, i32 -> f32
  return %c, %d, %e : f32, f32, f32
}

// -----

// The record calls the cast pure, and only C++ says that it is a view. The source must outlive it,
// and see what is stored through it.
// PASSES-LABEL: func @hidden_view
// PASSES: amdgpu.fat_raw_buffer_cast
// PASSES-NEXT: memref.load
// PASSES-NEXT: memref.store
// PASSES-NEXT: memref.load
// PASSES-NEXT: return
!fat = memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
func.func @hidden_view(%i: index, %x: f32) -> (f32, f32) {
  %m = memref.alloc() : memref<8xf32>
  %fat = amdgpu.fat_raw_buffer_cast %m : memref<8xf32> to !fat
  %a = memref.load %m[%i] : memref<8xf32>
  memref.store %x, %fat[%i] : !fat
  %b = memref.load %m[%i] : memref<8xf32>
  return %a, %b : f32, f32
}

// -----

// GENERIC ONLY, since a directive in its format is C++. It is still pure.
// PASSES-LABEL: func @generic_only
// PASSES-NEXT: return
func.func @generic_only(%x: f32, %v: vector<4xf32>) {
  %i = "amdgpu.mfma"(%x, %x, %v) <{m = 16 : i32, n = 16 : i32, k = 4 : i32, blgp = #amdgpu<mfma_perm_b bcast_first_32>}> : (f32, f32, vector<4xf32>) -> vector<4xf32>
  return
}
