// RUN: %roundtrip %s

module {
}

module @outer attributes {sym_visibility = "private", demo.tag = 1 : i8} {
  module @"inner name" {
  }
  // A module's body is a graph: a use may come before its definition.
  %0 = unrealized_conversion_cast %1#1 : f32 to i32 {tag}
  %1:2 = builtin.unrealized_conversion_cast to i8, f32
  %2 = unrealized_conversion_cast %0, %1#0 : i32, i8 to tuple<i32, i8>
}

// -----

module attributes {demo.only} {
  func.func private @f()
}
