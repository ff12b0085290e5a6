// DEFINE: %{promote} = tenure-opt %s --promote-buffers-to-stack
// DEFINE: %{only} = FileCheck %s --implicit-check-not=alloca --check-prefixes
// RUN: %{promote} | %{only}=SMALL,MEDIUM,ROW
// RUN: %{promote}=max-alloc-size-in-bytes=63 | %{only}=SMALL,ROW
// RUN: %{promote}=max-alloc-size-in-bytes=2097152 | %{only}=SMALL,MEDIUM,LARGE,ROW
// RUN: %{promote}=max-rank-of-allocated-memref=0 | %{only}=SMALL,MEDIUM
// RUN: %{promote}=max-rank-of-allocated-memref=2 | %{only}=SMALL,MEDIUM,ROW,SQUARE
// RUN: %{promote}='max-alloc-size-in-bytes=64 max-total-size-in-bytes=79' | %{only}=SMALL,ROW
// RUN: %{promote}='max-alloc-size-in-bytes=64 max-total-size-in-bytes=80' \
// RUN:   | %{only}=SMALL,MEDIUM,ROW
// RUN: not %{promote}=max-alloc-size-in-bytes=-1 2>&1 | grep "cannot be negative"

func.func @fixed() {
  // SMALL: %small = memref.alloca
  %small = memref.alloc() : memref<8xi8>
  // MEDIUM: %medium = memref.alloca
  %medium = memref.alloc() : memref<64xi8>
  // LARGE: %large = memref.alloca
  %large = memref.alloc() : memref<1500000xi8>
  return
}

func.func @by_rank(%any: memref<*xf32>) {
  %rank = memref.rank %any : memref<*xf32>
  // ROW: %row = memref.alloca(%rank)
  %row = memref.alloc(%rank) : memref<?xindex>
  // SQUARE: %square = memref.alloca(%rank, %rank)
  %square = memref.alloc(%rank, %rank) : memref<?x?xindex>
  affine.for %i = 0 to 4 {
    %in_a_loop = memref.alloc(%rank) : memref<?xindex>
  }
  return
}
