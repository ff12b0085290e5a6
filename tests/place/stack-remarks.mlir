// DEFINE: %{opt} = tenure-opt --allow-unregistered-dialect %s
// RUN: %{opt} --promote-buffers-to-stack --remarks --verify-diagnostics > %t
// RUN: mlir-opt-22 --allow-unregistered-dialect %t
// RUN: FileCheck %s < %t

!m = memref<2xi64>

// CHECK-LABEL: @sizes
// CHECK-NEXT: %fits = memref.alloca
// CHECK:      %constant = memref.alloca(%four)
// CHECK:      %bytes = memref.alloca() {alignment = 16
func.func @sizes(%n: index) {
  %fits = memref.alloc() : memref<128xi64>
  // expected-remark @+1 {{it is larger than max-alloc-size-in-bytes}}
  %large = memref.alloc() : memref<129xi64>
  %four = arith.constant 4 : index
  %constant = memref.alloc(%four) : memref<?xi64>
  %bytes = memref.alloc() : memref<64xi8>
  // expected-remark @+1 {{its size is not known}}
  %dynamic = memref.alloc(%n) : memref<?xi64>
  %minus = arith.constant -1 : index
  // expected-remark @+1 {{its size is not known}}
  %negative = memref.alloc(%minus) : memref<?xi64>
  // expected-remark @+1 {{its size is not known}}
  %wraps = memref.alloc() : memref<4294967296x4294967296xi64>
  // expected-remark @+1 {{its size is not known}}
  %scalable = memref.alloc() : memref<vector<[4]xf32>>
  // expected-remark @+1 {{its callees have used up max-total-size-in-bytes}}
  %padded = memref.alloc() {alignment = 16777216} : !m
  return
}

func.func @same(%m: !m) -> !m {
  return %m : !m
}

func.func @not_its_own() -> !m {
  // expected-remark @+1 {{it is in another memory space or pool}}
  %spaced = memref.alloc() : memref<2xi64, 3>
  // expected-remark @+1 {{it is in another memory space or pool}}
  %device = gpu.alloc () : !m
  // expected-remark @+1 {{it has an attribute that would be lost}}
  %marked = memref.alloc() {other.mark} : !m
  // expected-remark @+1 {{it may be returned}}
  %a = memref.alloc() : !m
  %back = call @same(%a) : (!m) -> !m
  return %back : !m
}

// CHECK-LABEL: @regions
// CHECK:      gpu.launch
// CHECK-NEXT: %in_kernel = memref.alloca
// CHECK:      async.execute
// CHECK-NEXT: %in_task = memref.alloca
func.func @regions(%n: index) {
  scf.forall (%i) in (%n) {
    // expected-remark @+1 {{it is in a region that may run in parallel}}
    %a = memref.alloc() : !m
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    affine.for %i = 0 to 4 {
      %in_kernel = memref.alloc() : !m
    }
    gpu.terminator
  }
  %token, %future = async.execute -> !async.value<!m> {
    %in_task = memref.alloc() : !m
    // expected-remark @+1 {{it may be returned}}
    %yielded = memref.alloc() : !m
    async.yield %yielded : !m
  }
  return
}

// CHECK-LABEL: @affine_symbols
// CHECK: %at_the_top = memref.alloca
func.func @affine_symbols() {
  %zero = arith.constant 0 : index
  %at_the_top = memref.alloc() : !m
  // expected-remark @+1 {{an affine map depends on its size}}
  %through_a_cast = memref.alloc() : !m
  affine.for %i = 0 to 3 {
    %cast = memref.cast %through_a_cast : !m to memref<?xi64>
    %n = memref.dim %cast, %zero : memref<?xi64>
    affine.for %j = 0 to %n {}
    %m = memref.dim %at_the_top, %zero : !m
    affine.for %j = 0 to %m {}
  }
  return
}

// CHECK-LABEL: @leaves_a_scope
// CHECK-NEXT: %a = memref.alloca
func.func @leaves_a_scope() {
  %kept = memref.alloca_scope -> !m {
    %a = memref.alloc() : !m
    memref.alloca_scope.return %a : !m
  }
  return
}
