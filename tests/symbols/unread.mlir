// References that Tenure cannot be sure of keep their symbols.
// RUN: tenure-opt --symbol-dce --allow-unregistered-dialect %s | FileCheck %s --implicit-check-not=@dead

#hidden = [@in_alias, @aliased::@aliased_step]

// CHECK:      private @in_text
// CHECK-NEXT: private @"quoted \22name"
// CHECK-NEXT: private @in_type
// CHECK-NEXT: private @in_alias
// CHECK-NEXT: private @shadowed
// CHECK-NEXT: private @on_module
// CHECK:      nested @step
// CHECK:      nested @aliased_step
// CHECK:      sym_name = "unknown_symbol"
module attributes {x.entry = @on_module} {
  func.func private @in_text()
  func.func private @"quoted \"name"()
  func.func private @in_type()
  func.func private @in_alias()
  func.func private @shadowed()
  func.func private @on_module()
  func.func private @dead()
  module @inner {
    func.func nested @step()
    func.func nested @dead_too()
  }
  module @aliased attributes {sym_visibility = "private"} {
    func.func nested @aliased_step()
    func.func nested @dead_step()
  }
  "x.symbol"() {sym_name = "unknown_symbol", sym_visibility = "private"} : () -> ()
  %v = "x.user"() {a = #x.a<@in_text, @"quoted \22name", @inner::@step>, b = #x.b<#hidden>}
    : () -> tensor<2x!x.t<@in_type>>
  "x.maybe_table"() ({
    "x.symbol"() {sym_name = "shadowed"} : () -> ()
    "x.user"() {a = @shadowed} : () -> ()
  }) : () -> ()
}
