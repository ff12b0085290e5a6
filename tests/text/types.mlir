// RUN: %roundtrip %s --allow-unregistered-dialect

func.func private @integers(i0, i1, i7, i64, i128, si8, ui16, i16777215, index)
func.func private @floats(f16, bf16, tf32, f32, f64, f80, f128)
func.func private @small_floats(f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ,
                                f8E3M4, f8E8M0FNU, f6E2M3FN, f6E3M2FN, f4E2M1FN)
func.func private @compounds(none, complex<f32>, complex<i8>, tuple<>, tuple<i1, tuple<f32>>)
func.func private @functions(() -> (), (i1) -> i8, (i1, i8) -> (i1, i8)) -> (() -> (() -> i1))
func.func private @vectors(vector<f32>, vector<4xindex>, vector<2x[4]x[8]xi1>)
func.func private @tensors(tensor<f32>, tensor<0x?x3xi8>, tensor<*xf32>, tensor<2xvector<4xf32>>,
                           tensor<4xf32, "encoding">, tensor<2xcomplex<f64>>)
func.func private @memrefs(memref<f32>, memref<0xf32>, memref<? x 4 x f32>, memref<*xi8>,
                           memref<2xmemref<?xf32>>)
func.func private @layouts(memref<f32, strided<[]>>, memref<4x?xf32, strided<[?, -1], offset: ?>>,
                           memref<4xf32, strided<[2], offset: 7>, 1>,
                           memref<4x4xf32, affine_map<(i, j) -> (j, i)>>,
                           memref<4xf32, affine_map<(i)[s] -> (i + s)>, 3>)
func.func private @spaces(memref<4xf32, 1>, memref<4xf32, 2 : i32>, memref<*xf32, 5>,
                          memref<4xf32, "shared">, memref<4xf32, #gpu.address_space<workgroup>>)
func.func private @dialects(!my.plain, !my.body<[1, {a}], (i1) -> i8, "a > b">, !my<"quoted">,
                            tensor<2x!my.plain>)

// Several spellings name one type.
func.func @same(%m: memref<4xf32, 0>) -> memref<4xf32, affine_map<(i) -> (i)>> {
  return %m : memref<4xf32>
}
