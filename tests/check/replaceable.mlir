// RUN: %expect-verdicts %s
// Callers learn nothing from a body that the linker may replace, but the body is still checked.

// verdict: error use-after-free
func.func private @hook(%m: memref<f32>) attributes {llvm.linkage = #llvm.linkage<weak>} {
  return
}
func.func @f() {
  %a = memref.alloc() : memref<f32>
  memref.dealloc %a : memref<f32>
  call @hook(%a) : (memref<f32>) -> ()
  return
}

// -----

// verdict: error free-of-borrowed
func.func private @hook(%m: memref<f32>) attributes {llvm.linkage = #llvm.linkage<weak>} {
  memref.dealloc %m : memref<f32>
  return
}
func.func @f() {
  %a = memref.alloc() : memref<f32>
  call @hook(%a) : (memref<f32>) -> ()
  memref.dealloc %a : memref<f32>
  return
}

// -----

// verdict: proved
func.func @make(%c: i1) -> memref<f32> attributes {llvm.linkage = #llvm.linkage<weak>} {
  %r = scf.if %c -> memref<f32> {
    %a = func.call @again(%c) : (i1) -> memref<f32>
    scf.yield %a : memref<f32>
  } else {
    %b = memref.alloc() : memref<f32>
    scf.yield %b : memref<f32>
  }
  return %r : memref<f32>
}
func.func private @again(%c: i1) -> memref<f32> {
  %a = call @make(%c) : (i1) -> memref<f32>
  return %a : memref<f32>
}
