// Functions that share a name, in different modules, are told apart.
// RUN: %tenure report %s | FileCheck %s
// RUN: %tenure report %s --function=main | FileCheck %s --check-prefix=FIRST
// CHECK:      names.mlir: @main#2
// CHECK:      allocations
// CHECK-NEXT: heap 80 B
// CHECK-NEXT: copies
// CHECK:      8 B @main, heap
// FIRST:      allocations
// FIRST-NEXT: heap 8 B
// FIRST-NEXT: copies

// So are two whose names differ only after the length at which other text is cut.
// RUN: %python %S/Inputs/long_names.py | %tenure report | FileCheck %s --check-prefix=LONG
// LONG:      <stdin>: @{{x+}}80
// LONG:      allocations
// LONG-NEXT: heap 80 B
// LONG-NEXT: copies

module @a {
  func.func @main() {
    %a = memref.alloc() : memref<8xi8>
    return
  }
}
module @b {
  func.func @main() {
    %a = memref.alloc() : memref<80xi8>
    return
  }
}
