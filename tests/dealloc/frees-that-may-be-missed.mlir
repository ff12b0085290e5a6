// A buffer that is left to the program's own frees gets a warning if some path may miss them.
// RUN: tenure-opt %s --allow-unregistered-dialect --buffer-deallocation-pipeline --verify-diagnostics -o /dev/null

func.func @captured_and_sometimes_freed(%c: i1) {
  // expected-warning @+1 {{this buffer may never be freed}}
  %a = memref.alloc() : memref<4xf32>
  "user.keep"(%a) : (memref<4xf32>) -> ()
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
  }
  return
}

func.func @captured_and_always_freed(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  "user.keep"(%a) : (memref<4xf32>) -> ()
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
  } else {
    memref.dealloc %a : memref<4xf32>
  }
  return
}

func.func @marked(%c: i1) {
  %a = memref.alloc() {bufferization.manual_deallocation} : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  "user.keep"(%a, %b) : (memref<4xf32>, memref<4xf32>) -> ()
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
    memref.dealloc %b {bufferization.manual_deallocation} : memref<4xf32>
  }
  return
}

func.func @freed_in_place_of_an_argument(%c: i1, %other: memref<4xf32>) {
  // expected-warning @+1 {{this buffer may never be freed}}
  %a = memref.alloc() : memref<4xf32>
  %either = arith.select %c, %a, %other : memref<4xf32>
  memref.dealloc %either : memref<4xf32>
  return
}

func.func @freed_under_a_flag(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  %other = "user.give"() : () -> memref<4xf32>
  "user.keep"(%a) : (memref<4xf32>) -> ()
  %either = arith.select %c, %a, %other : memref<4xf32>
  scf.if %c {
    memref.dealloc %either : memref<4xf32>
  } else {
    memref.dealloc %a : memref<4xf32>
  }
  return
}

func.func private @always_frees(%a: memref<4xf32>) {
  "user.keep"(%a) : (memref<4xf32>) -> ()
  memref.dealloc %a : memref<4xf32>
  return
}

func.func private @sometimes_frees(%c: i1, %a: memref<4xf32>) {
  "user.keep"(%a) : (memref<4xf32>) -> ()
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
  }
  return
}

func.func @freed_by_callees(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  // expected-warning @+1 {{this buffer may never be freed}}
  %b = memref.alloc() : memref<4xf32>
  call @always_frees(%a) : (memref<4xf32>) -> ()
  call @sometimes_frees(%c, %b) : (i1, memref<4xf32>) -> ()
  return
}

func.func @freed_through_values(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  // expected-warning @+1 {{this buffer may never be freed}}
  %b = memref.alloc() : memref<4xf32>
  %always = func.constant @always_frees : (memref<4xf32>) -> ()
  %sometimes = func.constant @sometimes_frees : (i1, memref<4xf32>) -> ()
  call_indirect %always(%a) : (memref<4xf32>) -> ()
  call_indirect %sometimes(%c, %b) : (i1, memref<4xf32>) -> ()
  return
}

func.func private @stores_and_sometimes_frees(%c: i1, %a: memref<4xf32>, %list: memref<2xmemref<4xf32>>) {
  "user.keep"(%a) : (memref<4xf32>) -> ()
  %new = memref.alloc() : memref<4xf32>
  affine.store %new, %list[0] : memref<2xmemref<4xf32>>
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
  }
  return
}

func.func @freed_by_a_version(%c: i1) {
  %list = memref.alloca() : memref<2xmemref<4xf32>>
  // expected-warning @+1 {{this buffer may never be freed}}
  %a = memref.alloc() : memref<4xf32>
  call @stores_and_sometimes_frees(%c, %a, %list) : (i1, memref<4xf32>, memref<2xmemref<4xf32>>) -> ()
  return
}

func.func private @frees_or_passes_on(%c: i1, %d: i1, %a: memref<4xf32>) {
  "user.keep"(%a) : (memref<4xf32>) -> ()
  scf.if %c {
    func.call @may_pass_back(%d, %a) : (i1, memref<4xf32>) -> ()
  } else {
    memref.dealloc %a : memref<4xf32>
  }
  return
}

func.func private @passes_on(%c: i1, %a: memref<4xf32>) {
  call @frees_or_passes_on(%c, %c, %a) : (i1, i1, memref<4xf32>) -> ()
  return
}

func.func private @may_pass_back(%c: i1, %a: memref<4xf32>) {
  scf.if %c {
    %false = arith.constant false
    func.call @passes_on(%false, %a) : (i1, memref<4xf32>) -> ()
  }
  return
}

func.func @freed_in_a_cycle(%c: i1, %d: i1) {
  // expected-warning @+1 {{this buffer may never be freed}}
  %a = memref.alloc() : memref<4xf32>
  call @frees_or_passes_on(%c, %d, %a) : (i1, i1, memref<4xf32>) -> ()
  return
}

func.func @freed_on_a_stream() {
  %start = gpu.wait async
  %a, %made = gpu.alloc async [%start] () : memref<4xf32>
  %freed = gpu.dealloc async [%made] %a : memref<4xf32>
  gpu.wait [%freed]
  return
}
