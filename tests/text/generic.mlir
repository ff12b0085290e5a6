// RUN: %roundtrip %s --allow-unregistered-dialect

%a:2 = "my.regions"() <{size = 2}> ({}, {
^empty:
}, {
^entry(%x: i32):
  "my.branch"(%x)[^left, ^right] : (i32) -> ()
^left:
  "my.jump"()[^right] : () -> ()
^right:
  "my.end"() : () -> ()
}) {note = "kept"} : () -> (i32, f32)
"my.properties"(%a#1, %a#0) <"not a dictionary"> : (f32, i32) -> ()

// -----

// A module's body and an unknown op's one block are graphs.
%early = "my.use"(%late) : (i32) -> i32
%late = "my.graph"() ({
  %self = "my.use"(%self, %early) : (i32, i32) -> i32
}) : () -> i32

// -----

// A block may come before the one that dominates it, and dead code has no order.
func.func @order() -> i32 {
  cf.br ^define
^use:
  return %x : i32
^define:
  %x = "my.one"() : () -> i32
  cf.br ^use
^dead:
  %y = "my.use"(%y) : (i32) -> i32
  return %y : i32
}

// -----

module @outer attributes {my.flag} {
  module @inner {
    func.func nested @f()
  }
  module {}
}
