// RUN: %roundtrip %s

#shift = affine_map<(d0)[s0] -> (d0 + s0)>
#tile = affine_map<(d0)[s0] -> (d0 + 32, s0)>
#inside = affine_set<(d0)[s0] : (d0 >= 0, s0 - d0 - 1 >= 0)>

func.func @indices(%i: index, %n: index) {
  %a = affine.apply #shift(%i)[%n]
  %b = affine.apply affine_map<() -> (7)>() {note}
  %lo = affine.min #tile(%i)[%n]
  %hi = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%n] {note}
  %x, %y = affine.delinearize_index %i into (4, %n) : index, index
  %z:3 = affine.delinearize_index %i into (%n, 8) {note} : index, index, index
  %flat = affine.linearize_index [%x, %y] by (4, %n) : index
  %apart = affine.linearize_index disjoint [%x, %y] by (%n) {note} : index
  return
}

func.func @accesses(%m: memref<?x?xf32>, %cell: memref<f32>, %i: index, %n: index) {
  %a = affine.load %m[%i, symbol(%n) - 1] : memref<?x?xf32>
  %b = affine.load %m[-%i + 3, %i mod 4] {note} : memref<?x?xf32>
  %c = affine.load %cell[] : memref<f32>
  affine.store %a, %m[(%i + 1) ceildiv 2, 0] : memref<?x?xf32>
  %v = affine.vector_load %m[%i, %n] : memref<?x?xf32>, vector<8xf32>
  affine.vector_store %v, %m[%n, %i * 8] {note} : memref<?x?xf32>, vector<8xf32>
  affine.prefetch %m[%i, %i], read, locality<3>, data : memref<?x?xf32>
  affine.prefetch %m[%i, 0], write, locality<0>, instr {note} : memref<?x?xf32>
  return
}

// Written over values, each of these would come back with another map or other operands.
func.func @renumbered(%m: memref<?x?xf32>, %i: index, %n: index) {
  %swapped = "affine.load"(%m, %i, %n) <{map = affine_map<(d0, d1) -> (d1, d0)>}> : (memref<?x?xf32>, index, index) -> f32
  %repeated = "affine.load"(%m, %i, %i) <{map = affine_map<(d0, d1) -> (d0, d1)>}> : (memref<?x?xf32>, index, index) -> f32
  %unused = "affine.load"(%m, %i, %n) <{map = affine_map<(d0)[s0] -> (d0, 0)>}> : (memref<?x?xf32>, index, index) -> f32
  %both = "affine.load"(%m, %i, %i) <{map = affine_map<(d0)[s0] -> (d0, s0)>}> : (memref<?x?xf32>, index, index) -> f32
  affine.parallel (%p, %q) = (%i, symbol(%i)) to (8, 8) {
  }
  return
}

// MLIR cannot read a second %x#N in one list of subscripts.
func.func @packed(%m: memref<?x?xf32>, %i: index) {
  %x, %y = affine.delinearize_index %i into (4, 4) : index, index
  %once = affine.load %m[%y, %i] : memref<?x?xf32>
  %twice = affine.load %m[%y, %y + 1] : memref<?x?xf32>
  %siblings = affine.load %m[%x, symbol(%y)] : memref<?x?xf32>
  return
}

func.func @transfers(%far: memref<?x?xf32>, %near: memref<64xf32, 2>, %tag: memref<1xi32>, %i: index, %n: index) {
  affine.dma_start %far[%i, symbol(%n)], %near[%i + 1], %tag[0], %n : memref<?x?xf32>, memref<64xf32, 2>, memref<1xi32>
  affine.dma_start %near[0], %far[%i, %i], %tag[%i], %n, %i, %n : memref<64xf32, 2>, memref<?x?xf32>, memref<1xi32>
  affine.dma_wait %tag[%i], %n : memref<1xi32>
  "affine.dma_wait"(%tag, %n) {note, tag_map = affine_map<() -> (0)>} : (memref<1xi32>, index) -> ()
  return
}

func.func @loops(%n: index, %x: f32, %m: memref<4xf32>) {
  affine.for %i = -4 to %n step 2 {
    affine.for %j = #shift(%i)[%n] to min #tile(%i)[%n] {
    } {note}
    affine.for %j = max #tile(%i)[%n] to affine_map<(d0) -> (d0)>(%i) {
    }
    affine.for %j = affine_map<(d0) -> (0)>(%i) to affine_map<(d0)[s0] -> (s0)>(%i)[%n] {
    }
  }
  %r:2 = affine.for %i = 0 to 8 iter_args(%a = %x, %b = %m) -> (f32, memref<4xf32>) {
    affine.yield %a, %b : f32, memref<4xf32>
  }
  return
}

func.func @conditions(%i: index, %n: index, %x: f32) {
  affine.if #inside(%i)[%n] {
  }
  affine.if affine_set<() : (0 == 0)>() {
  } else {
    affine.yield {note}
  } {note}
  %r = affine.if #inside(%i)[%n] -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %x : f32
  }
  return
}

func.func @parallel(%i: index, %n: index, %x: f32, %k: i32) {
  affine.parallel (%p, %q) = (0, %i) to (symbol(%n), %i + 8) step (1, 4) {
  } {note}
  affine.parallel (%p, %q) = (max(%i, 0), 0) to (min(%i + 32, symbol(%n)), min(%n, 4, %i)) {
  }
  %sum, %most = affine.parallel (%p) = (0) to (8) reduce ("addf", "ori") -> (f32, i32) {
    affine.yield %x, %k : f32, i32
  }
  affine.parallel () = () to () {
  }
  return
}

func.func @computed_steps() {
  affine.parallel (%i, %j) = (0, 0) to (8, 8) step (1+2, 2 * (5 - 1)) {
  }
  affine.parallel (%i, %j, %k) = (0, 0, 0) to (8, 8, 8)
      step (-(-7 floordiv 2), 9 ceildiv 2, -7 mod 5) {
  }
  return
}
