// RUN: %run-checked %s
// RUN: %run-checked %s --tenure-pipeline

// Only the last value is left, and the borrowed first one is not freed.
// AT-MOST: leaks=1 peak=2200
!m = memref<?xi64>
memref.global "private" @cache : memref<!m> = uninitialized
memref.global "private" @table : memref<1xi64> = dense<5>
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
func.func private @renew(%x: i64) {
  %n = arith.constant 128 : index
  %cache = memref.get_global @cache : memref<!m>
  %new = call @new(%n, %x) : (index, i64) -> !m
  memref.store %new, %cache[] : memref<!m>
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %k1 = arith.constant 1 : i64
  %cache = memref.get_global @cache : memref<!m>
  %table = memref.get_global @table : memref<1xi64>
  %first = memref.cast %table : memref<1xi64> to !m
  memref.store %first, %cache[] : memref<!m>
  %r = scf.for %i = %c0 to %c40 step %c1 iter_args(%sum = %k1) -> (i64) {
    %old = memref.load %cache[] : memref<!m>
    %next = func.call @fold(%sum, %old) : (i64, !m) -> i64
    func.call @renew(%next) : (i64) -> ()
    scf.yield %next : i64
  }
  return %r : i64
}

// -----

// A frame holds the old value across the call that replaces it, so nothing may be freed.
// AT-MOST: leaks=2
!m = memref<?xi64>
memref.global "private" @cache : memref<!m> = uninitialized
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
func.func private @renew(%x: i64) {
  %n = arith.constant 128 : index
  %cache = memref.get_global @cache : memref<!m>
  %new = call @new(%n, %x) : (index, i64) -> !m
  memref.store %new, %cache[] : memref<!m>
  return
}
func.func @main() -> i64 {
  %k1 = arith.constant 1 : i64
  %k7 = arith.constant 7 : i64
  %cache = memref.get_global @cache : memref<!m>
  call @renew(%k7) : (i64) -> ()
  %old = memref.load %cache[] : memref<!m>
  call @renew(%k1) : (i64) -> ()
  %r = call @fold(%k1, %old) : (i64, !m) -> i64
  return %r : i64
}

// -----

// The same, where a function hands the old value out.
// AT-MOST: leaks=2
!m = memref<?xi64>
memref.global "private" @cache : memref<!m> = uninitialized
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
func.func private @renew(%x: i64) {
  %n = arith.constant 128 : index
  %cache = memref.get_global @cache : memref<!m>
  %new = call @new(%n, %x) : (index, i64) -> !m
  memref.store %new, %cache[] : memref<!m>
  return
}
func.func private @get() -> !m {
  %cache = memref.get_global @cache : memref<!m>
  %m = memref.load %cache[] : memref<!m>
  return %m : !m
}
func.func @main() -> i64 {
  %k1 = arith.constant 1 : i64
  %k7 = arith.constant 7 : i64
  call @renew(%k7) : (i64) -> ()
  %old = call @get() : () -> !m
  call @renew(%k1) : (i64) -> ()
  %r = call @fold(%k1, %old) : (i64, !m) -> i64
  return %r : i64
}

// -----

// The value is stored back over itself.
// AT-MOST: leaks=1
!m = memref<?xi64>
memref.global "private" @cache : memref<!m> = uninitialized
func.func private @new(%n: index, %x: i64) -> !m {
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i64) outs(%a : !m)
  return %a : !m
}
func.func private @fold(%sum: i64, %m: !m) -> i64 {
  %c0 = arith.constant 0 : index
  %k31 = arith.constant 31 : i64
  %x = memref.load %m[%c0] : !m
  %scaled = arith.muli %sum, %k31 : i64
  %next = arith.addi %scaled, %x : i64
  return %next : i64
}
func.func private @renew(%x: i64) {
  %n = arith.constant 128 : index
  %cache = memref.get_global @cache : memref<!m>
  %new = call @new(%n, %x) : (index, i64) -> !m
  memref.store %new, %cache[] : memref<!m>
  return
}
func.func @main() -> i64 {
  %k1 = arith.constant 1 : i64
  %k7 = arith.constant 7 : i64
  %cache = memref.get_global @cache : memref<!m>
  call @renew(%k7) : (i64) -> ()
  %old = memref.load %cache[] : memref<!m>
  memref.store %old, %cache[] : memref<!m>
  %same = memref.load %cache[] : memref<!m>
  %r = call @fold(%k1, %same) : (i64, !m) -> i64
  return %r : i64
}
