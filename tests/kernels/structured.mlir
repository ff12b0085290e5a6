// RUN: dump-kernels < %s | FileCheck %s --match-full-lines

#ij = affine_map<(i, j) -> (i, j)>
#loops = {indexing_maps = [#ij], iterator_types = ["parallel", "parallel"]}

func.func @named(%s: f32, %a: memref<4x8xf32>, %b: memref<8x4xf32>, %d: memref<?x8xf32>,
                 %row: memref<1x8xf32>, %v: memref<8xf32>, %c: memref<4x4xf32>) {
  // CHECK: linalg.transpose 8x4 | r (d1, d0) once | w (d0, d1) once = #0
  linalg.transpose ins(%a : memref<4x8xf32>) outs(%b : memref<8x4xf32>) permutation = [1, 0] {show}
  // CHECK-NEXT: linalg.fill 4x8 | r () | w (d0, d1) once = #0
  linalg.fill {show} ins(%s : f32) outs(%a : memref<4x8xf32>)
  // CHECK-NEXT: linalg.matmul 4x4x8 | r (d0, d2) | r (d2, d1) | rw (d0, d1)
  linalg.matmul {show} ins(%a, %b : memref<4x8xf32>, memref<8x4xf32>) outs(%c : memref<4x4xf32>)
  // CHECK-NEXT: linalg.broadcast 1x8 | r (d1) once | w (0, d1) once = #0
  linalg.broadcast ins(%v : memref<8xf32>) outs(%row : memref<1x8xf32>) dimensions = [0] {show}
  // CHECK-NEXT: memref.copy 4x8 | r (d0, d1) once | w (d0, d1) once
  memref.copy %d, %a {show} : memref<?x8xf32> to memref<4x8xf32>
  // With a dynamic size, the verifier lets the static ones disagree.
  // CHECK-NEXT: linalg.copy 4x8 | r (d0, d1) once | w (d0, *) = #0
  %e = memref.cast %c : memref<4x4xf32> to memref<?x4xf32>
  linalg.copy {show} ins(%a : memref<4x8xf32>) outs(%e : memref<?x4xf32>)
  return
}

func.func @generic(%a: memref<4x4xindex>, %v: memref<4xindex>, %d: memref<?x4xindex>) {
  // CHECK-NEXT: linalg.generic 4x4 | w (d0, d1) once = d1
  linalg.generic #loops outs(%a : memref<4x4xindex>) attrs = {show} {
  ^bb0(%x: index):
    %j = linalg.index 1 : index
    linalg.yield %j : index
  }
  // CHECK-NEXT: linalg.generic 4 | r (d0, d0) | r (*, d0) | rw (d0) once = #2
  linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (0, i)>,
                                   affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a, %d : memref<4x4xindex>, memref<?x4xindex>) outs(%v : memref<4xindex>) attrs = {show} {
  ^bb0(%x: index, %y: index, %z: index):
    linalg.yield %z : index
  }
  return
}

func.func @no_kernels(%s: f32, %t: tensor<4xf32>, %u: memref<*xf32>, %a: memref<4x4xf32>) {
  // CHECK-NEXT: linalg.fill is no kernel
  %filled = linalg.fill {show} ins(%s : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  // CHECK-NEXT: memref.copy is no kernel
  memref.copy %u, %a {show} : memref<*xf32> to memref<4x4xf32>
  // CHECK-NEXT: linalg.generic is no kernel
  linalg.generic {indexing_maps = [#ij], iterator_types = ["parallel", "parallel"], library_call = "f"}
      outs(%a : memref<4x4xf32>) attrs = {show} {
  ^bb0(%x: f32):
    linalg.yield %s : f32
  }
  return
}
