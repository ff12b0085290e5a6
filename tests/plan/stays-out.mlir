// RUN: tenure-opt %s --allow-unregistered-dialect --plan-memory --remarks --verify-diagnostics > %t
// RUN: tenure-opt %s --allow-unregistered-dialect | diff - %t

!m = memref<4xf32>

func.func private @free(%m: !m) {
  memref.dealloc %m : !m
  return
}

func.func @types(%n: index) {
  // expected-remark @+1 {{stays out of the arena: it has none to share with}}
  %dynamic = memref.alloc(%n) : memref<?xf32>
  // expected-remark @+1 {{its size is not known}}
  %scalable = memref.alloc() : memref<vector<[4]xf32>>
  // expected-remark @+1 {{its size is not known}}
  %huge = memref.alloc() : memref<4611686018427387904x4xf32>
  // expected-remark @+1 {{it has a layout}}
  %strided = memref.alloc() : memref<4xf32, strided<[2]>>
  // expected-remark @+1 {{it has an attribute that would be lost}}
  %marked = memref.alloc() {test.pinned} : !m
  // expected-remark @+1 {{threads may share its memory space}}
  %shared = memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
  return
}

func.func @fates(%box: memref<!m>) -> !m {
  // expected-remark @+1 {{an op may keep it}}
  %stored = memref.alloc() : !m
  // expected-note @+1 {{here}}
  memref.store %stored, %box[] : memref<!m>
  // expected-remark @+1 {{its free is left to the program}}
  %given = memref.alloc() : !m
  call @free(%given) : (!m) -> ()
  // expected-remark @+1 {{it may be resized}}
  %resized = memref.alloc() : !m
  %larger = memref.realloc %resized : !m to memref<8xf32>
  // expected-remark @+1 {{it may be returned}}
  %returned = memref.alloc() : !m
  return %returned : !m
}

func.func @regions() {
  scf.forall (%i) in (4) {
    // expected-remark @+1 {{it has none to share with}}
    %each = memref.alloc() : !m
  }
  "test.region"() ({
    // expected-remark @+1 {{it is in the region of an undeclared op}}
    %inner = memref.alloc() : !m
    "test.end"() : () -> ()
  }) : () -> ()
  return
}

gpu.module @device {
  gpu.func @kernel() kernel {
    // expected-remark @+1 {{threads may share its memory space}}
    %a = memref.alloc() : memref<4xf32, 3>
    gpu.return
  }
  func.func @helper() {
    // expected-remark @+1 {{threads may share its memory space}}
    %a = memref.alloc() : memref<4xf32, 3>
    return
  }
}
