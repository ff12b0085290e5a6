// RUN: %expect-errors %s --allow-unregistered-dialect

// expected-error @+1 {{an integer type is limited to}}
func.func private @f(i16777216)

// -----

// expected-error @+1 {{a complex number's parts are integers or floats}}
func.func private @f(complex<index>)

// -----

// expected-error @+1 {{a vector's sizes must be positive}}
func.func private @f(vector<0xf32>)

// -----

// expected-error @+1 {{this size does not fit in 64 bits}}
func.func private @f(tensor<99999999999999999999xf32>)

// -----

// expected-error @+1 {{this type cannot be an element here}}
func.func private @f(memref<4xtensor<f32>>)

// -----

// expected-error @+1 {{does not have the memref's rank of 2}}
func.func private @f(memref<4x4xf32, strided<[1]>>)

// -----

// expected-error @+1 {{a memref has one layout}}
func.func private @f(memref<*xf32, strided<[1]>>)

// -----

// expected-error @+1 {{the alias '!nowhere' is not defined}}
func.func private @f(!nowhere)

// -----

// expected-error @+1 {{expected a type}}
func.func private @f(f33)
