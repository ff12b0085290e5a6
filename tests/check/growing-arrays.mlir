// RUN: %expect-verdicts %s
// An array in a cell may grow by one filled place at a time.

// A buffer is appended, and freed with the array.
// verdict: proved
!m = memref<f32>
!a = memref<?x!m>
func.func @f(%k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %cell = memref.alloca() : memref<!a>
  %room = memref.alloc(%c8) : !a
  %none = memref.reinterpret_cast %room to offset: [0], sizes: [%c0], strides: [1] : !a to !a
  memref.store %none, %cell[] : memref<!a>
  %new = memref.alloc() : !m
  %items = memref.load %cell[] : memref<!a>
  %count = memref.dim %items, %c0 : !a
  %full = arith.cmpi eq, %count, %k : index
  %roomy = scf.if %full -> !a {
    %larger = memref.alloc(%c8) : !a
    %moved = memref.reinterpret_cast %larger to offset: [0], sizes: [%count], strides: [1] : !a to !a
    memref.copy %items, %moved : !a to !a
    memref.dealloc %items : !a
    scf.yield %moved : !a
  } else {
    scf.yield %items : !a
  }
  %size = arith.addi %count, %c1 : index
  %more = memref.reinterpret_cast %roomy to offset: [0], sizes: [%size], strides: [1] : !a to !a
  memref.store %new, %more[%count] : !a
  memref.store %more, %cell[] : memref<!a>
  %all = memref.load %cell[] : memref<!a>
  %last = memref.dim %all, %c0 : !a
  scf.for %i = %c0 to %last step %c1 {
    %e = memref.load %all[%i] : !a
    memref.dealloc %e : !m
  }
  memref.dealloc %all : !a
  return
}

// -----

// The array starts with places that are not filled.
// verdict: unproved unknown-free
!m = memref<f32>
!a = memref<?x!m>
func.func @f(%k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %cell = memref.alloca() : memref<!a>
  %room = memref.alloc(%c8) : !a
  %none = memref.reinterpret_cast %room to offset: [0], sizes: [%c1], strides: [1] : !a to !a
  memref.store %none, %cell[] : memref<!a>
  %new = memref.alloc() : !m
  %items = memref.load %cell[] : memref<!a>
  %count = memref.dim %items, %c0 : !a
  %full = arith.cmpi eq, %count, %k : index
  %roomy = scf.if %full -> !a {
    %larger = memref.alloc(%c8) : !a
    %moved = memref.reinterpret_cast %larger to offset: [0], sizes: [%count], strides: [1] : !a to !a
    memref.copy %items, %moved : !a to !a
    memref.dealloc %items : !a
    scf.yield %moved : !a
  } else {
    scf.yield %items : !a
  }
  %size = arith.addi %count, %c1 : index
  %more = memref.reinterpret_cast %roomy to offset: [0], sizes: [%size], strides: [1] : !a to !a
  memref.store %new, %more[%count] : !a
  memref.store %more, %cell[] : memref<!a>
  %all = memref.load %cell[] : memref<!a>
  %last = memref.dim %all, %c0 : !a
  scf.for %i = %c0 to %last step %c1 {
    %e = memref.load %all[%i] : !a
    memref.dealloc %e : !m
  }
  memref.dealloc %all : !a
  return
}

// -----

// The items are not copied.
// verdict: unproved unknown-free
!m = memref<f32>
!a = memref<?x!m>
func.func @f(%k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %cell = memref.alloca() : memref<!a>
  %room = memref.alloc(%c8) : !a
  %none = memref.reinterpret_cast %room to offset: [0], sizes: [%c0], strides: [1] : !a to !a
  memref.store %none, %cell[] : memref<!a>
  %new = memref.alloc() : !m
  %items = memref.load %cell[] : memref<!a>
  %count = memref.dim %items, %c0 : !a
  %full = arith.cmpi eq, %count, %k : index
  %roomy = scf.if %full -> !a {
    %larger = memref.alloc(%c8) : !a
    %moved = memref.reinterpret_cast %larger to offset: [0], sizes: [%count], strides: [1] : !a to !a
    memref.dealloc %items : !a
    scf.yield %moved : !a
  } else {
    scf.yield %items : !a
  }
  %size = arith.addi %count, %c1 : index
  %more = memref.reinterpret_cast %roomy to offset: [0], sizes: [%size], strides: [1] : !a to !a
  memref.store %new, %more[%count] : !a
  memref.store %more, %cell[] : memref<!a>
  %all = memref.load %cell[] : memref<!a>
  %last = memref.dim %all, %c0 : !a
  scf.for %i = %c0 to %last step %c1 {
    %e = memref.load %all[%i] : !a
    memref.dealloc %e : !m
  }
  memref.dealloc %all : !a
  return
}

// -----

// The new buffer overwrites another.
// verdict: unproved unknown-free
!m = memref<f32>
!a = memref<?x!m>
func.func @f(%k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %cell = memref.alloca() : memref<!a>
  %room = memref.alloc(%c8) : !a
  %none = memref.reinterpret_cast %room to offset: [0], sizes: [%c0], strides: [1] : !a to !a
  memref.store %none, %cell[] : memref<!a>
  %new = memref.alloc() : !m
  %items = memref.load %cell[] : memref<!a>
  %count = memref.dim %items, %c0 : !a
  %full = arith.cmpi eq, %count, %k : index
  %roomy = scf.if %full -> !a {
    %larger = memref.alloc(%c8) : !a
    %moved = memref.reinterpret_cast %larger to offset: [0], sizes: [%count], strides: [1] : !a to !a
    memref.copy %items, %moved : !a to !a
    memref.dealloc %items : !a
    scf.yield %moved : !a
  } else {
    scf.yield %items : !a
  }
  %size = arith.addi %count, %c1 : index
  %more = memref.reinterpret_cast %roomy to offset: [0], sizes: [%size], strides: [1] : !a to !a
  memref.store %new, %more[%c0] : !a
  memref.store %more, %cell[] : memref<!a>
  %all = memref.load %cell[] : memref<!a>
  %last = memref.dim %all, %c0 : !a
  scf.for %i = %c0 to %last step %c1 {
    %e = memref.load %all[%i] : !a
    memref.dealloc %e : !m
  }
  memref.dealloc %all : !a
  return
}

// -----

// The array grows by more than is filled.
// verdict: unproved unknown-free
!m = memref<f32>
!a = memref<?x!m>
func.func @f(%k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %cell = memref.alloca() : memref<!a>
  %room = memref.alloc(%c8) : !a
  %none = memref.reinterpret_cast %room to offset: [0], sizes: [%c0], strides: [1] : !a to !a
  memref.store %none, %cell[] : memref<!a>
  %new = memref.alloc() : !m
  %items = memref.load %cell[] : memref<!a>
  %count = memref.dim %items, %c0 : !a
  %full = arith.cmpi eq, %count, %k : index
  %roomy = scf.if %full -> !a {
    %larger = memref.alloc(%c8) : !a
    %moved = memref.reinterpret_cast %larger to offset: [0], sizes: [%count], strides: [1] : !a to !a
    memref.copy %items, %moved : !a to !a
    memref.dealloc %items : !a
    scf.yield %moved : !a
  } else {
    scf.yield %items : !a
  }
  %size = arith.addi %count, %c8 : index
  %more = memref.reinterpret_cast %roomy to offset: [0], sizes: [%size], strides: [1] : !a to !a
  memref.store %new, %more[%count] : !a
  memref.store %more, %cell[] : memref<!a>
  %all = memref.load %cell[] : memref<!a>
  %last = memref.dim %all, %c0 : !a
  scf.for %i = %c0 to %last step %c1 {
    %e = memref.load %all[%i] : !a
    memref.dealloc %e : !m
  }
  memref.dealloc %all : !a
  return
}

// -----

// The drain goes by an older size.
// verdict: unproved unknown-free
!m = memref<f32>
!a = memref<?x!m>
func.func @f(%k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %cell = memref.alloca() : memref<!a>
  %room = memref.alloc(%c8) : !a
  %none = memref.reinterpret_cast %room to offset: [0], sizes: [%c0], strides: [1] : !a to !a
  memref.store %none, %cell[] : memref<!a>
  %new = memref.alloc() : !m
  %items = memref.load %cell[] : memref<!a>
  %count = memref.dim %items, %c0 : !a
  %full = arith.cmpi eq, %count, %k : index
  %roomy = scf.if %full -> !a {
    %larger = memref.alloc(%c8) : !a
    %moved = memref.reinterpret_cast %larger to offset: [0], sizes: [%count], strides: [1] : !a to !a
    memref.copy %items, %moved : !a to !a
    memref.dealloc %items : !a
    scf.yield %moved : !a
  } else {
    scf.yield %items : !a
  }
  %size = arith.addi %count, %c1 : index
  %more = memref.reinterpret_cast %roomy to offset: [0], sizes: [%size], strides: [1] : !a to !a
  memref.store %new, %more[%count] : !a
  memref.store %more, %cell[] : memref<!a>
  %all = memref.load %cell[] : memref<!a>
  %last = memref.dim %all, %c0 : !a
  scf.for %i = %c0 to %count step %c1 {
    %e = memref.load %all[%i] : !a
    memref.dealloc %e : !m
  }
  memref.dealloc %all : !a
  return
}
