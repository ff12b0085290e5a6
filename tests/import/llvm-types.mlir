// RUN: %dump-records %mlir-include/mlir/Dialect/LLVMIR/ROCDLOps.td | %tenure import -o %t.ops
// RUN: %roundtrip %s --load-dialect=%t.ops

// MLIR prints these types as `<1>` and `<(i32, i32)>`, and the dump has no record of them.
func.func @short(%global: !llvm.ptr<1>, %lds: !llvm.ptr<3>, %flat: !llvm.ptr, %i: i32) {
  rocdl.load.to.lds %global, %lds, 4, 0, 0 : !llvm.ptr<1>
  rocdl.load.to.lds %flat, %lds, 4, 0, 0 : !llvm.ptr
  %pair = rocdl.permlane16.swap %i, %i, true, false : (i32, i32) -> !llvm.struct<(i32, i32)>
  return
}
