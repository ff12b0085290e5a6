// Each function keeps one buffer of 16 elements in an arena, so its load is 16 times an element.
// RUN: tenure-opt %s --split-input-file --plan-memory=capacity=100000 --verify-diagnostics > %t

// expected-remark @+1 {{the load is 256}}
func.func @bits() {
  %a = memref.alloc() : memref<16xvector<128xi1>>
  return
}
// expected-remark @+1 {{the load is 128}}
func.func @pointers() {
  %a = memref.alloc() : memref<16x!ptr.ptr<#ptr.generic_space>>
  return
}
// expected-remark @+1 {{the load is 896}}
func.func @descriptors() {
  %a = memref.alloc() : memref<16xmemref<?x4xf32>>
  return
}
// No layout says how this target aligns a wide integer.
// expected-remark @+1 {{the load is 1024}}
func.func @wide() {
  %a = memref.alloc() : memref<16xi320>
  return
}
// expected-remark @+1 {{the load is 64}}
func.func @computed(%given: memref<7xf32>) {
  %c0 = arith.constant 0 : index
  %any = memref.cast %given : memref<7xf32> to memref<?xf32>
  %seven = memref.dim %any, %c0 : memref<?xf32>
  %n = affine.apply affine_map<(d) -> (2 * d + 2)>(%seven)
  %a = memref.alloc(%n) : memref<?xf32>
  return
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>, llvm.data_layout = "e-p:32:32"} {
  // expected-remark @+1 {{the load is 64}}
  func.func @indices() {
    %a = memref.alloc() : memref<16xindex>
    return
  }
  // expected-remark @+1 {{the load is 448}}
  func.func @descriptors() {
    %a = memref.alloc() : memref<16xmemref<?x4xf32>>
    return
  }
}

// -----

// A lowering that is run on the outer module gives the inner one's index 64 bits.
module {
  module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
    // expected-remark @+1 {{the load is 128}}
    func.func @indices() {
      %a = memref.alloc() : memref<16xindex>
      return
    }
  }
}
