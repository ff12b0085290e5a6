// RUN: %expect-errors %s

func.func @f() {
  // expected-error @+1 {{has 1 dynamic sizes}}
  %r = gpu.alloc () : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %r = gpu.alloc () : memref<8xf32>
  // expected-error @+1 {{needs compatible shapes}}
  gpu.memcpy %r, %m : memref<8xf32>, memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{one of: x, y, z}}
  %r = gpu.thread_id w
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{three ids and three sizes}}
  gpu.launch blocks(%bx) in (%gx = %n) threads(%tx) in (%sx = %n) {
    gpu.terminator
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs a memref as an attribution}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) private(%own: f32) {
    gpu.terminator
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{too few arguments in its body}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{a cluster stride, but no cluster size}}
  %r = "gpu.subgroup_reduce"(%x) <{cluster_stride = 2 : i32, op = #gpu<all_reduce_op add>}> : (f32) -> f32
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{yield one value for each result}}
  %r = gpu.warp_execute_on_lane_0(%n)[32] -> (f32) {
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{one argument in its region for each}}
  gpu.warp_execute_on_lane_0(%n)[32] args(%x : f32) {
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must have type 'f16'}}
  %r = "gpu.subgroup_mma_constant_matrix"(%x) : (f32) -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// -----

// expected-error @+1 {{directly inside 'gpu.module'}}
gpu.func @f() {
  gpu.return
}

// -----

gpu.module @m {
  // expected-error @+1 {{a name for each argument}}
  gpu.func @f(f32) {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @+1 {{a list of named buffers}}
  gpu.func @f() workgroup(memref<1xf32>) {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @+1 {{is a kernel, so it cannot have results}}
  gpu.func @f(%x: f32) -> f32 kernel {
    gpu.return %x : f32
  }
}
