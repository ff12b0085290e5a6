// RUN: %expect-verdicts %s
// bufferization.dealloc tells buffers apart by their addresses.

// A view at an offset has another address, so to retain it does not keep its buffer.
// verdict: unproved use-after-free
!m = memref<4xf32>
func.func @f() {
  %true = arith.constant true
  %c16 = arith.constant 16 : index
  %a = memref.alloc() : memref<64xi8>
  %v = memref.view %a[%c16][] : memref<64xi8> to !m
  %own = bufferization.dealloc (%a : memref<64xi8>) if (%true) retain (%v : !m)
  memref.copy %v, %v : !m to !m
  bufferization.dealloc (%v : !m) if (%own)
  return
}

// -----

// Nor is it seen to repeat its buffer.
// verdict: unproved double-free
!m = memref<4xf32>
func.func @f() {
  %true = arith.constant true
  %c16 = arith.constant 16 : index
  %a = memref.alloc() : memref<64xi8>
  %v = memref.view %a[%c16][] : memref<64xi8> to !m
  bufferization.dealloc (%a, %v : memref<64xi8>, !m) if (%true, %true)
  return
}

// -----

// Such a view casts no doubt on merges that it cannot reach.
// verdict: proved
!m = memref<4xf32>
func.func @f(%c: i1) {
  %true = arith.constant true
  %c16 = arith.constant 16 : index
  %arena = memref.alloca() : memref<64xi8>
  %v = memref.view %arena[%c16][] : memref<64xi8> to !m
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %r = arith.select %c, %a, %b : !m
  %own = bufferization.dealloc (%a, %b : !m, !m) if (%true, %true) retain (%r : !m)
  memref.copy %r, %v : !m to !m
  bufferization.dealloc (%r : !m) if (%own)
  return
}

// -----

// A new buffer may have the address of a freed one that is retained.
// verdict: unproved stale-address
!m = memref<4xf32>
func.func @f() {
  %true = arith.constant true
  %a = memref.alloc() : !m
  memref.dealloc %a : !m
  %b = memref.alloc() : !m
  %own = bufferization.dealloc (%b : !m) if (%true) retain (%a : !m)
  return
}
