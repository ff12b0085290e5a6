// RUN: %expect-errors %s

// expected-error @+1 {{allows no arguments}}
"builtin.module"() ({
^bb0(%a: i32):
}) : () -> ()

// -----

// expected-error @+1 {{needs a block}}
"builtin.module"() ({
}) : () -> ()

// -----

module @twice {}
// expected-error @+1 {{redefinition of symbol}}
module @twice {}

// -----

// expected-error @+1 {{visibility must be}}
module @m attributes {sym_visibility = "hidden"} {}

// -----

// expected-error @+1 {{a dialect's prefix}}
module attributes {undotted} {}

// -----

// expected-error @+1 {{needs at least one value}}
"builtin.unrealized_conversion_cast"() : () -> ()
