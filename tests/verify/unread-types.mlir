// RUN: %expect-errors %s

// A part that stays unread text excuses a difference only in that part.
func.func @other_shape(%a: memref<4xf32, #gpu.address_space<workgroup>>)
    -> memref<8xf32, #gpu.address_space<workgroup>> {
  // expected-error @+1 {{which takes}}
  return %a : memref<4xf32, #gpu.address_space<workgroup>>
}

// -----

func.func @other_element(%a: memref<4xf32, affine_map<(d0) -> (d0 * 2)>>)
    -> memref<4xi8, affine_map<(d0) -> (d0 * 2)>> {
  // expected-error @+1 {{which takes}}
  return %a : memref<4xf32, affine_map<(d0) -> (d0 * 2)>>
}

// -----

// expected-error @+1 {{does not have the hex digits that its type needs}}
func.func private @short_blob() attributes {a = dense<"0x0100"> : tensor<4xi32>}

// -----

// expected-error @+1 {{these hex digits are too many for their type}}
func.func private @long_float() attributes {a = 0x7FC000000 : f32}
