// RUN: tenure-opt %s --buffer-deallocation-pipeline -o %t
// RUN: FileCheck %s --implicit-check-not=.dealloc < %t
// RUN: mlir-opt-22 %t -o /dev/null

!m = memref<2xi64>

// CHECK-LABEL: @launch
func.func @launch(%n: index) {
  %a = memref.alloc() : !m
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %scratch = memref.alloc() : !m
    memref.copy %a, %scratch : !m to !m
    gpu.terminator
  }
  // CHECK: memref.copy
  // CHECK-NEXT: memref.dealloc %scratch
  // CHECK-NEXT: gpu.terminator
  // CHECK-NEXT: }
  // CHECK-NEXT: memref.dealloc %a
  return
}

// CHECK-LABEL: @tokens
func.func @tokens() {
  %host = memref.alloc() : !m
  %device = gpu.alloc () : !m
  %start = gpu.wait async
  %copied = gpu.memcpy async [%start] %device, %host : !m, !m
  %done = gpu.wait async [%copied]
  gpu.wait [%done]
  // CHECK: gpu.wait [%done]
  // CHECK-DAG: memref.dealloc %host
  // CHECK-DAG: gpu.dealloc %device
  return
}

// CHECK-LABEL: @either_allocator
func.func @either_allocator(%c: i1, %i: index) -> i64 {
  %r = scf.if %c -> !m {
    %host = memref.alloc() : !m
    scf.yield %host : !m
  } else {
    %device = gpu.alloc host_shared () : !m
    scf.yield %device : !m
  }
  %x = memref.load %r[%i] : !m
  // CHECK: memref.load %r
  // CHECK: scf.if %c
  // CHECK-NEXT: memref.dealloc %r
  // CHECK: gpu.dealloc %r
  return %x : i64
}
