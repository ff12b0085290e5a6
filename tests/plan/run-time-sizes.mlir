// Buffers of run-time size share one arena in each of the driver's 8 calls. Some sizes are zero.
// RUN: %run-planned %s --plan-memory --buffer-deallocation-pipeline
// RUN: %run-planned %s --buffer-deallocation-pipeline --plan-memory

// All are multiples of one product, and %d takes the bytes of %a.
// SAYS: an arena of run-time size, aligned to 16, holds 3 buffers
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %area = arith.muli %n, %m : index
  %twice = arith.muli %area, %c2 : index
  %a = memref.alloc(%twice) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%area) : !d
  func.call @fill(%b) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  %d = memref.alloc(%twice) : !d
  func.call @fill(%d) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  func.call @read(%d) : (!d) -> ()
  return
}

// -----

// Either of two unrelated sizes may be the larger, so %kept must lie clear of both.
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %kept = memref.alloc(%n) : !d
  func.call @fill(%kept) : (!d) -> ()
  %a = memref.alloc(%n) : !d
  func.call @fill(%a) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  %b = memref.alloc(%m) : !d
  func.call @fill(%b) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  func.call @read(%kept) : (!d) -> ()
  return
}

// -----

// An odd number of bytes lies beside buffers that need 16 and 256.
// SAYS: an arena of run-time size, aligned to 256, holds 4 buffers
// AT-MOST: allocs=8
func.func private @test(%c: i1, %n: index, %m: index) {
  %odd = memref.alloc(%n) : !bytes
  func.call @fill_bytes(%odd) : (!bytes) -> ()
  %plain = memref.alloc(%m) : !d
  func.call @fill(%plain) : (!d) -> ()
  %a = memref.alloc(%n) {alignment = 256} : !d
  %b = memref.alloc(%m) {alignment = 256} : !d
  func.call @fill(%a) : (!d) -> ()
  func.call @fill(%b) : (!d) -> ()
  func.call @read_alignment(%plain, %c16) : (!d, index) -> ()
  func.call @read_alignment(%a, %c256) : (!d, index) -> ()
  func.call @read_alignment(%b, %c256) : (!d, index) -> ()
  func.call @read_bytes(%odd) : (!bytes) -> ()
  func.call @read(%plain) : (!d) -> ()
  func.call @read(%a) : (!d) -> ()
  func.call @read(%b) : (!d) -> ()
  return
}

// -----

// A size that is loaded comes too late for the first arena, and starts a second.
// AT-MOST: allocs=16
func.func private @test(%c: i1, %n: index, %m: index) {
  %a = memref.alloc(%c8) : !d
  func.call @fill(%a) : (!d) -> ()
  %b = memref.alloc(%c8) : !d
  func.call @fill(%b) : (!d) -> ()
  %loaded = memref.load %a[%c0] : !d
  func.call @read(%b) : (!d) -> ()
  %wide = arith.index_cast %loaded : i64 to index
  %late = arith.shrui %wide, %c56 : index
  %d = memref.alloc(%late) : !d
  func.call @fill(%d) : (!d) -> ()
  %e = memref.alloc(%late) : !d
  func.call @fill(%e) : (!d) -> ()
  func.call @read(%d) : (!d) -> ()
  func.call @read(%e) : (!d) -> ()
  return
}
