// An llvm branch passes only LLVM's types. Each slot that stays has a remark.
// RUN: tenure-opt --mem2reg --remarks --verify-diagnostics %s | mlir-opt -o /dev/null

func.func @mixed(%c: i1, %x: index, %y: index, %z: f32) -> (index, index, f32) {
  // expected-remark @+1 {{among llvm branches, which cannot pass its type on}}
  %merged = memref.alloca() : memref<index>
  %early = memref.alloca() : memref<index>
  %float = memref.alloca() : memref<f32>
  memref.store %x, %merged[] : memref<index>
  memref.store %x, %early[] : memref<index>
  scf.if %c {
    memref.store %y, %early[] : memref<index>
  }
  llvm.cond_br %c, ^write, ^read
^write:
  scf.if %c {
    // expected-note @+1 {{here}}
    memref.store %y, %merged[] : memref<index>
    memref.store %z, %float[] : memref<f32>
  }
  llvm.br ^read
^read:
  %a = memref.load %merged[] : memref<index>
  %b = memref.load %early[] : memref<index>
  %f = memref.load %float[] : memref<f32>
  return %a, %b, %f : index, index, f32
}
