// RUN: tenure-opt %s --mlir-print-local-scope --mlir-print-debuginfo | FileCheck %s
// RUN: tenure-opt %s --mlir-print-local-scope --mlir-print-debuginfo | mlir-opt-22 -o %t

// Aliases are expanded in unread text too, but not in its strings.
// CHECK-NOT: {{^[#!]}}
// CHECK: @f(memref<4xf32, affine_map<(d0) -> (d0 + 1)>>)
// CHECK-SAME: #llvm.loop_annotation<unroll = #llvm.loop_unroll<disable = true>>
// CHECK-SAME: #llvm.di_file<"#unroll" in "">
// CHECK-SAME: loc("later.c":3:4)
#shift = affine_map<(d0) -> (d0 + 1)>
!buffer = memref<4xf32, #shift>
#unroll = #llvm.loop_unroll<disable = true>
func.func private @f(!buffer) attributes {
  a = #llvm.loop_annotation<unroll = #unroll>, b = #llvm.di_file<"#unroll" in "">} loc(#later)
#later = loc("later.c":3:4)
