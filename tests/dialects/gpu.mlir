// RUN: %roundtrip %s

!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf32, "COp">

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @empty() kernel {
      gpu.return
    }

    gpu.func @fill(%x: f32 {test.note}, %m: memref<?xf32>)
        workgroup(%tile: memref<32xf32, 3> {test.note}, %flag: memref<1xi32, 3>)
        private(%own: memref<1xf32, 5>)
        kernel attributes {known_block_size = array<i32: 32, 1, 1>, note} {
      %shared = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.barrier
      gpu.printf "start\n"
      gpu.printf "%f %f\n" {note}, %x, %x : f32, f32
      gpu.return
    }

    gpu.func @place() -> index {
      %0 = gpu.thread_id x
      %1 = gpu.block_id y upper_bound 8
      %2 = gpu.block_dim z {note}
      %3 = gpu.grid_dim x
      %4 = gpu.global_id x
      %5 = gpu.cluster_id x
      %6 = gpu.cluster_dim y
      %7 = gpu.cluster_block_id z
      %8 = gpu.cluster_dim_blocks x
      %9 = gpu.lane_id
      %10 = gpu.lane_id upper_bound 32
      %11 = gpu.subgroup_id : index
      %12 = gpu.subgroup_size upper_bound 64 : index
      %13 = gpu.num_subgroups : index
      gpu.return %0 : index
    }

    gpu.func @together(%x: f32, %k: i32, %v: vector<32xf32>, %lane: index) {
      %0 = gpu.all_reduce add %x uniform {} : (f32) -> f32
      %1 = gpu.all_reduce %x {
      ^bb0(%l: f32, %r: f32):
        gpu.yield %l : f32
      } {note} : (f32) -> f32
      %2 = gpu.subgroup_reduce xor %k : (i32) -> i32
      %3 = gpu.subgroup_reduce maximumf %v uniform cluster(size = 4) : (vector<32xf32>) -> vector<32xf32>
      %4 = gpu.subgroup_reduce mul %x cluster(size = 4, stride = 2) : (f32) -> f32
      %5:2 = gpu.shuffle down %x, %k, %k : f32
      %6:2 = gpu.rotate %x, 1, 16 : f32
      %7 = gpu.subgroup_broadcast %x, first_active_lane : f32
      %8 = gpu.subgroup_broadcast %x, specific_lane %k : f32
      gpu.warp_execute_on_lane_0(%lane)[32] {
      }
      %9 = gpu.warp_execute_on_lane_0(%lane)[32] args(%x : f32) -> (vector<1xf32>) {
      ^bb0(%y: f32):
        gpu.yield %v : vector<32xf32>
      } {note}
      gpu.return
    }

    gpu.func @matrices(%m: memref<32x32xf16>, %x: f32, %i: index) {
      %a = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index} : memref<32x32xf16> -> !a
      %b = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index, transpose} : memref<32x32xf16> -> !b
      %c = gpu.subgroup_mma_constant_matrix %x : !c
      %d = gpu.subgroup_mma_compute %a, %b, %c {a_transpose} : !a, !b -> !c
      %e = gpu.subgroup_mma_elementwise addf %c, %d : (!c, !c) -> !c
      %y = gpu.subgroup_mma_extract_thread_local %e[%i] : !c -> f32
      %f = gpu.subgroup_mma_insert_thread_local %y, %e[%i] : f32, !c -> !c
      gpu.subgroup_mma_store_matrix %f, %m[%i, %i] {leadDimension = 32 : index} : !c, memref<32x32xf16>
      gpu.return
    }
  }

  gpu.module @targeted <#gpu.select_object<1>> [#nvvm.target, #rocdl.target] attributes {note} {
  }

  gpu.binary @plain [#gpu.object<#nvvm.target, "code">]
  gpu.binary @chosen <#gpu.select_object<0>> {note} [#gpu.object<#nvvm.target, "code">]

  func.func @launches(%n: index, %w: i64, %bytes: i32, %x: f32, %m: memref<?xf32>, %stream: !llvm.ptr) {
    gpu.set_default_device %bytes
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
               threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      gpu.printf "", %bx, %gy, %tz, %sx : index, index, index, index
      gpu.terminator
    }
    %start = gpu.wait async
    %ran = gpu.launch async [%start] clusters(%cx, %cy, %cz) in (%kx = %n, %ky = %n, %kz = %n)
        blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
        threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
        dynamic_shared_memory_size %bytes module(@outlined) function(@body)
        workgroup(%tile: memref<32xf32, 3>) private(%own: memref<1xf32, 5>) {
      gpu.printf "", %cx, %ky, %bz : index, index, index
      gpu.terminator
    } {note}
    gpu.launch_func @kernels::@empty blocks in (%n, %n, %n) threads in (%n, %n, %n)
    gpu.launch_func <%stream : !llvm.ptr> @kernels::@empty blocks in (%w, %w, %w) threads in (%w, %w, %w) : i64
    %filled = gpu.launch_func async [%start, %ran] @kernels::@fill clusters in (%n, %n, %n)
        blocks in (%n, %n, %n) threads in (%n, %n, %n) dynamic_shared_memory_size %bytes
        args(%x : f32, %m : memref<?xf32>) {note}
    gpu.wait [%filled]
    gpu.wait
    return
  }

  func.func @memory(%n: index, %x: f32, %host: memref<?xf32>, %any: memref<*xf32>) {
    gpu.host_register %any : memref<*xf32>
    %shared = gpu.alloc host_shared () : memref<4xf32>
    %offset = gpu.alloc ()[%n] : memref<4xf32, strided<[1], offset: ?>>
    %device, %made = gpu.alloc async (%n) : memref<?xf32>
    %set = gpu.memset async [%made] %device, %x : memref<?xf32>, f32
    gpu.memcpy [%set] %host, %device : memref<?xf32>, memref<?xf32> {note}
    %freed = gpu.dealloc async [%set] %device : memref<?xf32>
    gpu.dealloc %shared : memref<4xf32>
    gpu.host_unregister %any : memref<*xf32>
    return
  }

  func.func @sparse(%n: index, %is: memref<?xindex>, %xs: memref<?xf64>, %work: memref<?xi8>) {
    %t = gpu.wait async
    %dense, %0 = gpu.create_dn_tensor async [%t] %xs, %n, %n : index, index into memref<?xf64>
    %coo, %1 = gpu.create_coo async [%t] %n, %n, %n, %is, %is, %xs : memref<?xindex>, memref<?xindex>, memref<?xf64>
    %aos, %2 = gpu.create_coo_aos async [%t] %n, %n, %n, %is, %xs : memref<?xindex>, memref<?xf64>
    %csr = gpu.create_csr %n, %n, %n, %is, %is, %xs : memref<?xindex>, memref<?xindex>, memref<?xf64>
    %csc = gpu.create_csc %n, %n, %n, %is, %is, %xs : memref<?xindex>, memref<?xindex>, memref<?xf64>
    %bsr = gpu.create_bsr %n, %n, %n, %n, %n, %is, %is, %xs : memref<?xindex>, memref<?xindex>, memref<?xf64>
    %pruned, %3 = gpu.create_2to4_spmat async [%t] {PRUNE_ONLY} %n, %n, %xs : memref<?xf64>
    %checked = gpu.create_2to4_spmat {PRUNE_AND_CHECK} %n, %n, %xs : memref<?xf64>
    %sizes:3, %4 = gpu.spmat_get_size async [%t] %csr
    gpu.set_csr_pointers %csr, %is, %is, %xs : memref<?xindex>, memref<?xindex>, memref<?xf64>
    %5 = gpu.spmv_buffer_size %coo{TRANSPOSE}, %dense, %dense into f64
    gpu.spmv %coo, %dense, %dense, %work : memref<?xi8> into f64
    %6:3 = gpu.spmm_buffer_size async [%t] %csr, %dense{CONJUGATE_TRANSPOSE}, %dense : index, index into f64
    gpu.spmm %csr, %dense, %dense, %work, %work : memref<?xi8>, memref<?xi8> into f64
    %7 = gpu.sddmm_buffer_size %dense, %dense, %csr into f64
    gpu.sddmm %dense{TRANSPOSE}, %dense, %csr, %work : memref<?xi8> into f64
    %plan, %8 = gpu.spgemm_create_descr async
    %9 = gpu.spgemm_work_estimation_or_compute {WORK_ESTIMATION} %csr, %csc{TRANSPOSE}, %csr, %plan, %n, %work : f64 into memref<?xi8>
    gpu.spgemm_copy %csr, %csc, %csr, %plan : f64
    gpu.spgemm_destroy_descr %plan
    gpu.destroy_sp_mat [%t] %coo
    %10 = gpu.destroy_dn_tensor async [%t] %dense
    return
  }
}
