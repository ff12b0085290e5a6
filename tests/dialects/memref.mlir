// RUN: %roundtrip %s

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 16}
memref.global @scratch : memref<4x4xi8, 1> = uninitialized
memref.global "private" @external : memref<i32>
memref.global @scalar : memref<index> = dense<3>

func.func @globals() {
  %0 = memref.get_global @table : memref<2xf32> {tag}
  %1 = memref.get_global @later : memref<1xi1>
  return
}

memref.global @later : memref<1xi1> = dense<true>

func.func @lifetimes(%n: index) {
  %0 = memref.alloc(%n) {alignment = 64} : memref<?xf32>
  %1 = memref.alloc()[%n, %n] : memref<4xf32, strided<[?], offset: ?>>
  %2 = memref.alloca(%n)[%n] : memref<?xf32, affine_map<(i)[s] -> (i + s)>, 3>
  %3 = memref.realloc %0 : memref<?xf32> to memref<8xf32>
  %4 = memref.realloc %3(%n) {alignment = 8} : memref<8xf32> to memref<?xf32>
  %no_sizes = "memref.alloc"() : () -> memref<f32>
  %old_name = "memref.alloc"(%n) {operand_segment_sizes = array<i32: 1, 0>} : (index) -> memref<?xf32>
  memref.dealloc %4 : memref<?xf32>
  memref.alloca_scope {
  }
  %5:2 = memref.alloca_scope -> (index, index) {
    memref.alloca_scope.return %n, %n : index, index
  } {tag}
  return
}

func.func @accesses(%m: memref<4x?xf32>, %k: memref<i32>, %any: memref<*xf32>, %i: index, %n: i32) {
  %x = memref.load %m[%i, %i] {alignment = 4, nontemporal = true} : memref<4x?xf32>
  memref.store %n, %k[] {nontemporal = true} : memref<i32>
  memref.copy %m, %any : memref<4x?xf32> to memref<*xf32>
  memref.prefetch %m[%i, %i], read, locality<3>, data : memref<4x?xf32>
  memref.prefetch %k[], write, locality<0>, instr : memref<i32>
  "memref.prefetch"(%k) <{isDataCache = true, isWrite = true, localityHint = 1 : i32}> {tag}
    : (memref<i32>) -> ()
  %addi = memref.atomic_rmw addi %n, %k[] : (i32, memref<i32>) -> i32
  %andi = memref.atomic_rmw andi %n, %k[] : (i32, memref<i32>) -> i32
  %assign = memref.atomic_rmw assign %n, %k[] : (i32, memref<i32>) -> i32
  %maxs = memref.atomic_rmw maxs %n, %k[] : (i32, memref<i32>) -> i32
  %maxu = memref.atomic_rmw maxu %n, %k[] : (i32, memref<i32>) -> i32
  %mins = memref.atomic_rmw mins %n, %k[] : (i32, memref<i32>) -> i32
  %minu = memref.atomic_rmw minu %n, %k[] : (i32, memref<i32>) -> i32
  %muli = memref.atomic_rmw muli %n, %k[] : (i32, memref<i32>) -> i32
  %ori = memref.atomic_rmw ori %n, %k[] : (i32, memref<i32>) -> i32
  %xori = memref.atomic_rmw xori %n, %k[] : (i32, memref<i32>) -> i32
  %addf = memref.atomic_rmw addf %x, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  %maximumf = memref.atomic_rmw maximumf %x, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  %maxnumf = memref.atomic_rmw maxnumf %x, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  %minimumf = memref.atomic_rmw minimumf %x, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  %minnumf = memref.atomic_rmw minnumf %x, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  %mulf = memref.atomic_rmw mulf %x, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  %0 = memref.generic_atomic_rmw %m[%i, %i] : memref<4x?xf32> {
  ^bb0(%old: f32):
    %new = arith.addf %old, %x : f32
    memref.atomic_yield %new : f32
  } {tag}
  return
}

func.func @transfers(%a: memref<4x4xf32>, %b: memref<f32, 1>, %tag: memref<1xi32>, %i: index, %n: index) {
  memref.dma_start %a[%i, %n], %b[], %n, %tag[%i] : memref<4x4xf32>, memref<f32, 1>, memref<1xi32>
  memref.dma_start %b[], %a[%i, %i], %n, %tag[%i], %i, %n
    : memref<f32, 1>, memref<4x4xf32>, memref<1xi32>
  "memref.dma_start"(%b, %b, %n, %tag, %i) {tag}
    : (memref<f32, 1>, memref<f32, 1>, index, memref<1xi32>, index) -> ()
  memref.dma_wait %tag[%i], %n : memref<1xi32>
  return
}

func.func @queries(%m: memref<4x?xf32, 2>, %s: memref<f32>, %any: memref<*xf32>, %i: index) {
  %0 = memref.dim {tag} %any, %i : memref<*xf32>
  %1 = memref.rank %any : memref<*xf32>
  %2 = memref.extract_aligned_pointer_as_index %any : memref<*xf32> -> index
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
    : memref<4x?xf32, 2> -> memref<f32, 2>, index, index, index, index, index
  %3:2 = memref.extract_strided_metadata %s : memref<f32> -> memref<f32>, index
  return
}

func.func @views(%m: memref<4x8xf32>, %bytes: memref<?xi8>, %shape: memref<1xindex>, %i: index) {
  %0 = memref.assume_alignment %m, 16 : memref<4x8xf32>
  %1:2 = memref.distinct_objects %m, %bytes : memref<4x8xf32>, memref<?xi8>
  %2 = memref.cast %m : memref<4x8xf32> to memref<?x8xf32, strided<[?, 1], offset: ?>>
  %any = memref.cast %m : memref<4x8xf32> to memref<*xf32>
  %3 = memref.memory_space_cast %any : memref<*xf32> to memref<*xf32, 1>
  %4 = memref.subview %m[%i, 0] [1, %i] [1, 2]
    : memref<4x8xf32> to memref<?xf32, strided<[2], offset: ?>>
  %5 = memref.reinterpret_cast %any to offset: [%i], sizes: [2, %i], strides: [%i, 1]
    : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
  %6 = memref.reinterpret_cast %m to offset: [0], sizes: [], strides: []
    : memref<4x8xf32> to memref<f32>
  %7 = memref.view %bytes[%i][%i] : memref<?xi8> to memref<?x4xf64>
  %8 = memref.reshape %m(%shape) : (memref<4x8xf32>, memref<1xindex>) -> memref<32xf32>
  %9 = memref.transpose %m (i, j) -> (j, i) {tag}
    : memref<4x8xf32> to memref<8x4xf32, strided<[1, 8]>>
  %10 = memref.collapse_shape %m [[0, 1]] : memref<4x8xf32> into memref<32xf32>
  %11 = memref.expand_shape %bytes [[0, 1]] output_shape [%i, 2] : memref<?xi8> into memref<?x2xi8>
  %12 = memref.expand_shape %6 [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
  return
}

// Outside an empty dimension, any stride will do.
func.func @idle_strides(%empty: memref<4x0xf32>) {
  %0 = memref.cast %empty : memref<4x0xf32> to memref<4x0xf32, strided<[7, 1]>>
  return
}
