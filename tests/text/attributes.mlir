// RUN: %roundtrip %s --allow-unregistered-dialect

"my.integers"() {
  plain = 1, hex = 0xFF : i32, wrapped = 255 : i8, negative = -128 : si8, yes = true, bit = 0 : i1,
  least = -9223372036854775808, most = 18446744073709551615 : ui64, size = 7 : index,
  wide = 170141183460469231731687303715884105727 : i128, wide_negative = -18446744073709551617 : i80
} : () -> ()

"my.floats"() {
  plain = 1.5, exponent = -2.5E-3 : f32, zero = -0.0 : f16, bare = 1. : bf16, nan = 0x7FC00000 : f32,
  infinite = 0xFFF0000000000000 : f64, long = 0.1234567890123456789012345 : f128
} : () -> ()

"my.strings"() {
  empty = "", escapes = "a\"b\\c\n\t\00\FF", accented = "café", typed = "x" : i32, "odd name" = 1
} : () -> ()

"my.compounds"() {
  flag, spelled = unit, type = (i1) -> f32, symbol = @a, nested = @a::@"b c"::@d, empty = [],
  list = [1, 2.0, 3 : i8, "s", [unit], {z = 1, a}], dict = {}
} : () -> ()

"my.arrays"() {
  none = array<i64>, bits = array<i1: true, false>, bytes = array<i8: -1, 127>,
  floats = array<f32: 1.0, -2.5e3>
} : () -> ()

"my.elements"() {
  splat = dense<1.0> : tensor<2x3xf32>, rows = dense<[[1, 2], [3, -4]]> : tensor<2x2xi16>,
  bits = dense<[true, false]> : vector<2xi1>, empty = dense<> : tensor<0xi32>,
  hex = dense<"0x0100000002000000"> : tensor<2xi32>,
  complex = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>,
  strings = dense<["a>", "b"]> : tensor<2x!my.string>,
  few = sparse<[[0, 1], [2, 0]], [5, 6]> : tensor<3x2xi32>
} : () -> ()

"my.affine"() {
  empty = affine_map<() -> ()>,
  all = affine_map<(i, j)[n] -> (i + j * 2 - n, -i, i floordiv 4, j ceildiv n, (i + 1) mod 3)>,
  grouped = affine_map<(i, j) -> (i - (j - 1), 2 * (i + j), i floordiv (2 * 3), -(i + j), i - -1)>,
  set = affine_set<(i)[n] : (i >= 0, i <= n - 1, i mod 2 == 0)>, everything = affine_set<(i) : ()>,
  layout = strided<[4, ?], offset: -2>
} : () -> ()

"my.others"() {
  first = distinct[0]<1 : i32>, again = distinct[0]<1 : i32>, second = distinct[1]<>,
  place = loc("a.py":1:2), plain = #my.plain, body = #my.body<a -> [b], "c>">,
  typed = #my.number<1> : i32
} : () -> ()
