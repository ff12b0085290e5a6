// Threads share the sweeps that find the calls, and the functions that may synchronize.
// RUN: %same-with-threads %s --canonicalize --optimize-allocation-liveness
// RUN: %same-with-threads %s --buffer-deallocation-pipeline
// RUN: %same-with-threads %s --tenure-pipeline
// RUN: tenure-opt %s --split-input-file --buffer-deallocation-pipeline --threads=4 \
// RUN:   --threads-on-small-input | FileCheck %s

// Only a dead load makes @quiet seem to synchronize. The answer must not depend on when
// it is first asked for.
func.func private @launch(memref<4xf32>)
func.func private @quiet(%box: memref<memref<4xf32>>, %out: memref<f32>, %x: f32) {
  %dead = memref.load %box[] : memref<memref<4xf32>>
  memref.store %x, %out[] : memref<f32>
  return
}
func.func @launches(%box: memref<memref<4xf32>>, %out: memref<f32>, %x: f32) {
  %a = memref.alloc() : memref<4xf32>
  call @launch(%a) : (memref<4xf32>) -> ()
  call @quiet(%box, %out, %x) : (memref<memref<4xf32>>, memref<f32>, f32) -> ()
  memref.dealloc %a : memref<4xf32>
  return
}

// -----

// Each module has its own @pick. Only one whose address is not taken may return its argument.
!m = memref<4xf32>

// CHECK-LABEL: module @plain
// CHECK-NOT:   memref.copy
// CHECK-LABEL: module @by_value
// CHECK:       memref.copy
// CHECK-LABEL: module @by_attribute
// CHECK:       memref.copy
// CHECK-LABEL: module @by_path
// CHECK:       memref.copy
module @plain {
  func.func private @pick(%m: !m) -> !m attributes {llvm.linkage = #llvm.linkage<internal>} {
    return %m : !m
  }
  func.func @f(%i: index) -> f32 {
    %a = memref.alloc() : !m
    %b = call @pick(%a) : (!m) -> !m
    %x = memref.load %b[%i] : !m
    return %x : f32
  }
  module @by_value {
    func.func private @pick(%m: !m) -> !m attributes {llvm.linkage = #llvm.linkage<internal>} {
      return %m : !m
    }
    func.func @f(%i: index) -> f32 {
      %a = memref.alloc() : !m
      %pick = constant @pick : (!m) -> !m
      %b = call_indirect %pick(%a) : (!m) -> !m
      %x = memref.load %b[%i] : !m
      return %x : f32
    }
  }
}
module @by_attribute {
  func.func private @pick(%m: !m) -> !m attributes {llvm.linkage = #llvm.linkage<internal>} {
    return %m : !m
  }
  func.func @f(%i: index) -> f32 {
    %a = memref.alloc() : !m
    %b = call @pick(%a) {my.fallback = [@pick]} : (!m) -> !m
    %x = memref.load %b[%i] : !m
    return %x : f32
  }
}
module @by_path {
  func.func nested @pick(%m: !m) -> !m attributes {llvm.linkage = #llvm.linkage<internal>} {
    return %m : !m
  }
}
func.func private @outside() attributes {my.handler = @by_path::@pick}
