// RUN: %roundtrip %s
// RUN: tenure-opt %s | FileCheck %s

// CHECK: dense_resource<weights> : tensor<2xi32>
func.func private @f() attributes {table = dense_resource<weights> : tensor<2xi32>}

// CHECK: weights: "0x040000000100000002000000"
{-#
  dialect_resources: {
    builtin: {
      weights: "0x040000000100000002000000"
    }
  }
#-}
