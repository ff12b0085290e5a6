// DEFINE: %{opt} = tenure-opt --allow-unregistered-dialect %s
// RUN: %{opt} --buffer-loop-hoisting --remarks --verify-diagnostics > %t
// RUN: %{opt} | diff - %t
// Each buffer stays, for the reason given.

!m = memref<2xi64>

func.func @sizes(%c: i1, %n: index) {
  affine.for %i = 0 to %n {
    // expected-remark @+1 {{its size is not known any earlier}}
    %a = memref.alloc(%i) : memref<?xi64>
    scf.if %c {
      // expected-remark @+1 {{a condition may guard its size}}
      %b = memref.alloc(%n) : memref<?xi64>
    }
  }
  return
}

func.func @escapes(%list: memref<?x!m>, %first: !m, %n: index) -> !m {
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !m {
    // expected-remark @+1 {{an op may keep it}}
    %stored = memref.alloc() : !m
    // expected-note @+1 {{here}}
    memref.store %stored, %list[%i] : memref<?x!m>
    // expected-remark @+1 {{an op may keep it}}
    %given = memref.alloc() : !m
    // expected-note @+1 {{here}}
    "other.op"(%given) : (!m) -> ()
    // expected-remark @+1 {{its free is left to the program}}
    %manual = memref.alloc() {bufferization.manual_deallocation} : !m
    // expected-remark @+1 {{it may be returned}}
    %returned = memref.alloc() : !m
    affine.yield %returned : !m
  }
  return %last : !m
}

func.func @regions(%n: index) {
  scf.forall (%i) in (%n) {
    // expected-remark @+1 {{it is in a region that may run in parallel, or later}}
    %a = memref.alloc() : !m
  }
  affine.parallel (%i) = (0) to (4) {
    // expected-remark @+1 {{may run in parallel}}
    %a = memref.alloc() : !m
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    // expected-remark @+1 {{may run in parallel}}
    %a = memref.alloc() : !m
    gpu.terminator
  }
  "other.region"() ({
    // expected-remark @+1 {{may run in parallel}}
    %a = memref.alloc() : !m
    "other.end"() : () -> ()
  }) : () -> ()
  return
}

func.func private @use(!m)

func.func @awaited_on_the_next_trip(%start: !async.token, %n: index) {
  %last = affine.for %i = 0 to %n iter_args(%before = %start) -> !async.token {
    // expected-remark @+1 {{an op may keep it}}
    %a = memref.alloc() : !m
    // expected-note @+1 {{here}}
    %task = async.execute {
      func.call @use(%a) : (!m) -> ()
      async.yield
    }
    async.await %before : !async.token
    affine.yield %task : !async.token
  }
  async.await %last : !async.token
  return
}
