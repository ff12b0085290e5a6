// RUN: %roundtrip %s

func.func private @declared(i32 {demo.a}, f32) -> (i32, f32 {demo.b = 1})
func.func nested @"odd name"() attributes {no_inline, demo.tag}
func.func private @maker() -> ((i32) -> i32)

func.func public @identity(%x: i32 {demo.a = "text"}) -> (i32 {demo.b}) {
  func.return {tag} %x : i32
}

func.func @calls(%i: i32, %f: f32) -> (i32, f32) {
  %0:2 = call @declared(%i, %f) : (i32, f32) -> (i32, f32)
  func.call @"odd name"() {no_inline} : () -> ()
  %1 = call @identity(%i) {arg_attrs = [{demo.a}], res_attrs = [{}]} : (i32) -> i32
  %2 = constant {tag} @identity : (i32) -> i32
  %3 = call @maker() : () -> ((i32) -> i32)
  %4 = call_indirect %3(%1) {tag} : (i32) -> i32
  %5 = func.constant @later : () -> ()
  func.call_indirect %5() : () -> ()
  return %4, %0#1 : i32, f32
}

func.func @later() {
  return
}

// The custom form cannot show a list of empty dictionaries.
"func.func"() <{arg_attrs = [{}], function_type = (i32) -> (), sym_name = "bare", sym_visibility = "private"}> ({
}) : () -> ()
