// Visibility in nested tables. Both tools must leave the same symbols.
// RUN: tenure-opt --symbol-dce --allow-unregistered-dialect %s | FileCheck %s --implicit-check-not=@dead
// RUN: mlir-opt-22 --symbol-dce --allow-unregistered-dialect %s | FileCheck %s --implicit-check-not=@dead

// Run on the inner table alone, the pass cannot see who names its `nested` symbols.
// RUN: tenure-opt --pass-pipeline='builtin.module(builtin.module(symbol-dce))' --allow-unregistered-dialect %s | FileCheck %s --check-prefix=INNER
// INNER:     @dead_outer
// INNER:     @dead_nested
// INNER-NOT: @dead_private

// CHECK: func.func private @in_array
func.func private @in_array()
func.func nested @dead_outer()

// CHECK:      module @open {
// CHECK-NEXT:   func.func nested @named
// CHECK-NEXT:   func.func @public
module @open {
  func.func nested @named()
  func.func nested @dead_nested()
  func.func private @dead_private()
  func.func private @in_array()
  func.func @public() { return }
}

// CHECK:      module @closed
// CHECK-NEXT:   func.func private @helper
module @closed attributes {sym_visibility = "private"} {
  func.func private @helper()
  func.func @entry() {
    call @helper() : () -> ()
    return
  }
}

module @dead_table attributes {sym_visibility = "private"} {
  func.func @inside() { return }
}

"x.user"() {a = [{b = @in_array}], c = @open::@named, d = @closed::@entry} : () -> ()
