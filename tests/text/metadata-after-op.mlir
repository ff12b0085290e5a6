// RUN: %roundtrip %s

// The brace of the metadata is no dictionary of the op before it.
memref.global "private" constant @g : memref<1xi32> = dense_resource<one>
{-#
  dialect_resources: { builtin: { one: "0x0400000001000000" } }
#-}

// -----

// One-bit elements of a dense array are words, whatever their sign.
func.func private @bits() attributes {a = array<ui1: true, false>, b = array<si1: false>}

// -----

// Leading zeros add no width.
func.func private @wide() attributes {
  a = 000000000000000000000000000000000000000000000018446744073709551616 : i128}
