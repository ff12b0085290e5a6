// Remarks say why each buffer of 4 KiB or more stayed.
// RUN: tenure-opt %s --fold-buffers --remarks -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FOLD --implicit-check-not=remark:
// RUN: FileCheck %s --check-prefix=KEPT < %t
// RUN: tenure-opt %s --reuse-buffers --remarks -o %t 2>&1 | FileCheck %s --check-prefix=REUSE
// RUN: tenure-opt %s --eliminate-copies --remarks -o %t 2>&1 | FileCheck %s --check-prefix=COPIES
// RUN: tenure-opt %s --fold-buffers --reuse-buffers --eliminate-copies -o %t 2>&1 | count 0

!m = memref<32x32xi32>
!small = memref<31x31xi32>
!large = memref<128x128xi32>

func.func @source_changes(%x: !m, %y: !m, %k: i32) {
  // FOLD: :[[@LINE+1]]:{{.*}} remark: this buffer stays: its source may change before it is read
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  linalg.fill ins(%k : i32) outs(%y : !m)
  linalg.map { arith.addi } ins(%t, %y : !m, !m) outs(%y : !m)
  return
}

func.func @too_small_to_mention(%x: !small, %y: !small, %k: i32) {
  %t = memref.alloc() : !small
  linalg.transpose ins(%x : !small) outs(%t : !small) permutation = [1, 0]
  linalg.fill ins(%k : i32) outs(%y : !small)
  linalg.add ins(%t, %y : !small, !small) outs(%y : !small)
  return
}

func.func @removed(%y: !m, %k: i32) {
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  linalg.add ins(%t, %y : !m, !m) outs(%y : !m)
  return
}

// KEPT-LABEL: @strided_inner_loop
// KEPT: linalg.transpose
// KEPT-NEXT: linalg.matmul ins(%t, %w :
func.func @strided_inner_loop(%x: !large, %w: !large, %y: !large {llvm.noalias}) {
  // FOLD: :[[@LINE+1]]:{{.*}} remark: this buffer stays: an inner loop would become strided
  %t = memref.alloc() : !large
  linalg.transpose ins(%x : !large) outs(%t : !large) permutation = [1, 0]
  linalg.matmul ins(%t, %w : !large, !large) outs(%y : !large)
  return
}

func.func @stored(%x: !m, %box: memref<!m>) {
  // FOLD: :[[@LINE+1]]:{{.*}} remark: this buffer stays: it is merged with others, or leaves
  %t = memref.alloc() : !m
  memref.copy %x, %t : !m to !m
  memref.store %t, %box[] : memref<!m>
  return
}

func.func @inputs_are_needed(%x: !m, %y: !m) {
  // FOLD: :[[@LINE+3]]:{{.*}} remark: this buffer stays: its reader's body cannot be changed
  // REUSE: :[[@LINE+2]]:{{.*}} remark: this buffer stays: its inputs are still needed
  // COPIES: :[[@LINE+1]]:{{.*}} remark: this buffer stays: its copy's destination may be accessed
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %x : !m, !m) outs(%t : !m)
  linalg.add ins(%y, %x : !m, !m) outs(%x : !m)
  memref.copy %t, %y : !m to !m
  return
}
