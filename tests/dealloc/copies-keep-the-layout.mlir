// DEFINE: %{abi} = --buffer-deallocation-pipeline=private-function-dynamic-ownership=false
// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t %{abi} | FileCheck %s
// RUN: %run-checked %t %{abi}
// AT-MOST: allocs=48

!strided = memref<2xi64, strided<[3], offset: 1>>
!reversed = memref<2xi64, strided<[-1], offset: 1>>
!dynamic = memref<?xi64, strided<[?], offset: ?>>

// CHECK-LABEL: @identity(%
// CHECK: memref.alloc(%{{.*}}) : memref<?xi64>
// CHECK-NEXT: memref.copy %m
func.func @identity(%m: memref<?xi64>) -> memref<?xi64> {
  return %m : memref<?xi64>
}

// CHECK-LABEL: @strided(%
// CHECK: memref.copy %m
func.func @strided(%m: !strided) -> !strided {
  return %m : !strided
}

// CHECK-LABEL: @reversed(%
// CHECK: memref.copy %m
func.func @reversed(%m: !reversed) -> !reversed {
  return %m : !reversed
}

// CHECK-LABEL: @dynamic(%
// CHECK: memref.copy %m
func.func @dynamic(%m: !dynamic) -> !dynamic {
  return %m : !dynamic
}

// CHECK-LABEL: @unranked(%
// CHECK: memref.copy
func.func @unranked(%m: memref<*xi64>) -> memref<*xi64> {
  return %m : memref<*xi64>
}

func.func private @read_any(%m: !dynamic) {
  %plain = memref.alloca() : !m
  memref.copy %m, %plain : !dynamic to !m
  func.call @read(%plain) : (!m) -> ()
  return
}

func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : memref<5xi64>
  affine.for %i = 0 to 5 {
    %x = arith.index_cast %i : index to i64
    affine.store %x, %a[%i] : memref<5xi64>
  }
  %s = memref.subview %a[1] [2] [3] : memref<5xi64> to !strided
  %s1 = call @strided(%s) : (!strided) -> !strided
  %s2 = memref.cast %s1 : !strided to !dynamic
  %s3 = call @dynamic(%s2) : (!dynamic) -> !dynamic
  call @read_any(%s3) : (!dynamic) -> ()

  %r = memref.reinterpret_cast %a to offset: [1], sizes: [2], strides: [-1]
      : memref<5xi64> to !reversed
  %r1 = call @reversed(%r) : (!reversed) -> !reversed
  %r2 = memref.cast %r1 : !reversed to !dynamic
  call @read_any(%r2) : (!dynamic) -> ()

  %table = memref.get_global @table : !m
  %t = memref.cast %table : !m to memref<?xi64>
  %t1 = call @identity(%t) : (memref<?xi64>) -> memref<?xi64>
  %t2 = memref.cast %t1 : memref<?xi64> to memref<*xi64>
  %t3 = call @unranked(%t2) : (memref<*xi64>) -> memref<*xi64>
  %t4 = memref.cast %t3 : memref<*xi64> to !m
  func.call @read(%t4) : (!m) -> ()
  return
}
