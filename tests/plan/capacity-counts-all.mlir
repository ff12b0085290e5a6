// A capacity counts every buffer that may be alive, however it is held. Each part needs 2000 bytes.
// RUN: not tenure-opt %s --split-input-file --plan-memory='capacity=1999 report=false' 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: tenure-opt %s --split-input-file --plan-memory='capacity=2100 report=false' -o %t

func.func private @use(memref<?xi8> {llvm.nocapture})

// CHECK: :[[#@LINE+1]]:1: error: {{.*}} cannot fit
func.func @first_is_larger_than_the_rest(%n: index) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %large = arith.constant 1000 : index
  %first = memref.alloc(%large) : memref<?xi8>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %first) -> memref<?xi8> {
    %scratch = memref.alloc(%large) : memref<?xi8>
    func.call @use(%scratch) : (memref<?xi8>) -> ()
    %next = memref.alloc(%c1) : memref<?xi8>
    func.call @use(%state) : (memref<?xi8>) -> ()
    scf.yield %next : memref<?xi8>
  }
  return %last : memref<?xi8>
}

// -----

func.func private @use(memref<1000xi8> {llvm.nocapture})

// CHECK: :[[#@LINE+1]]:1: error: {{.*}} cannot fit
func.func @dead_before_the_next_is_made(%n: index, %in: memref<1000xi8>) -> memref<1000xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %in) -> memref<1000xi8> {
    %scratch = memref.alloc() : memref<1000xi8>
    func.call @use(%scratch) : (memref<1000xi8>) -> ()
    func.call @use(%state) : (memref<1000xi8>) -> ()
    %next = memref.alloc() : memref<1000xi8>
    scf.yield %next : memref<1000xi8>
  }
  return %last : memref<1000xi8>
}

// -----

func.func private @use(memref<?xi8> {llvm.nocapture})

// CHECK: :[[#@LINE+1]]:1: error: {{.*}} cannot fit
func.func @held_through_a_select(%n: index, %in: memref<500xi8>, %c: i1) -> memref<500xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %large = arith.constant 1000 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %in) -> memref<500xi8> {
    %next = memref.alloc() : memref<500xi8>
    %old = arith.select %c, %state, %in : memref<500xi8>
    %scratch = memref.alloc(%large) : memref<?xi8>
    func.call @use(%scratch) : (memref<?xi8>) -> ()
    memref.copy %old, %next : memref<500xi8> to memref<500xi8>
    scf.yield %next : memref<500xi8>
  }
  return %last : memref<500xi8>
}

// -----

func.func private @use(memref<1000xi8, strided<[1]>> {llvm.nocapture})

// CHECK: :[[#@LINE+1]]:1: error: {{.*}} cannot fit
func.func @freed_long_after_its_last_use() -> memref<1000xi8> {
  %early = memref.alloc() : memref<1000xi8, strided<[1]>>
  call @use(%early) : (memref<1000xi8, strided<[1]>>) -> ()
  %result = memref.alloc() : memref<1000xi8>
  memref.dealloc %early : memref<1000xi8, strided<[1]>>
  return %result : memref<1000xi8>
}

// -----

func.func private @corner() -> memref<4xi8> {
  %whole = memref.alloc() : memref<1000xi8>
  %part = memref.reinterpret_cast %whole to offset: [0], sizes: [4], strides: [1]
      : memref<1000xi8> to memref<4xi8>
  return %part : memref<4xi8>
}

// CHECK: :[[#@LINE+1]]:1: error: {{.*}} cannot fit
func.func @results_are_small_views() -> (memref<4xi8>, memref<4xi8>) {
  %a = call @corner() : () -> memref<4xi8>
  %b = call @corner() : () -> memref<4xi8>
  return %a, %b : memref<4xi8>, memref<4xi8>
}
