// RUN: %expect-errors %s --allow-unregistered-dialect

// expected-error @+1 {{out of range for its type}}
"my.op"() {a = 256 : i8} : () -> ()

// -----

// expected-error @+1 {{out of range for its type}}
"my.op"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @+1 {{out of range for its type}}
"my.op"() {a = 128 : si8} : () -> ()

// -----

// expected-error @+1 {{a float needs a decimal point}}
"my.op"() {a = 1 : f32} : () -> ()

// -----

// expected-error @+1 {{not valid for its type}}
"my.op"() {a = 1.5 : i32} : () -> ()

// -----

// expected-error @+1 {{unknown escape in a string}}
"my.op"() {a = "\q"} : () -> ()

// -----

// expected-error @+1 {{this string does not end on its line}}
"my.op"() {a = "open} : () -> ()

// -----

// expected-error @+1 {{the attribute 'a' is given twice}}
"my.op"() {a = 1, a = 2} : () -> ()

// -----

// expected-error @+1 {{an attribute's name cannot be empty}}
"my.op"() {a = {"" = 1}} : () -> ()

// -----

// expected-error @+1 {{a dense array holds integers or floats}}
"my.op"() {a = array<none>} : () -> ()

// -----

// expected-error @+1 {{differ in length or depth}}
"my.op"() {a = dense<[[1], [2, 3]]> : tensor<2x2xi8>} : () -> ()

// -----

// expected-error @+1 {{this constant}}
"my.op"() {a = dense<[1, 2, 3]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{'j' is not a declared dimension or symbol}}
"my.op"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error @+1 {{'i' is declared twice}}
"my.op"() {a = affine_map<(i)[i] -> (i)>} : () -> ()

// -----

// expected-error @+1 {{'>=', '<=' or '=='}}
"my.op"() {a = affine_set<(i) : (i)>} : () -> ()

// -----

// expected-error @+1 {{the alias '#nowhere' is not defined}}
"my.op"() {a = #nowhere} : () -> ()

// -----

#a = 1
// expected-error @+1 {{the alias '#a' is already defined}}
#a = 2

// -----

// expected-error @+1 {{belongs to a dialect, not to an alias}}
#my.a = 1

// -----

// expected-error @+1 {{is not defined as a location}}
"my.op"() : () -> () loc(#nowhere)

// -----

// expected-error @+1 {{is never closed by '#-}'}}
{-# dialect_resources: {}
