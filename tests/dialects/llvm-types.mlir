// RUN: %roundtrip %s

func.func private @simple(!llvm.ptr, !llvm.ptr<0>, !llvm.ptr<3>, !llvm.void, !llvm.token, !llvm.label,
                          !llvm.metadata, !llvm.ppc_fp128, !llvm.x86_amx, !llvm<ptr>)
func.func private @arrays(!llvm.array<0 x i8>, !llvm.array<2 x array<3 x ptr<1>>>,
                          !llvm.array<2 x !llvm.ptr>, !llvm.array<4 x vector<2x!llvm.ptr>>)
func.func private @structs(!llvm.struct<()>, !llvm.struct<packed (i1, ppc_fp128)>,
                           !llvm.struct<"handle", opaque>, !llvm.struct<"a > \22b\22", packed (f32)>,
                           !llvm.struct<"node", (i32, struct<"node">)>)
func.func private @functions(!llvm.func<void ()>, !llvm.func<i32 (...)>, !llvm.func<ptr (ptr, i64, ...)>)
func.func private @targets(!llvm.target<"plain">, !llvm.struct<(target<"image", f32, !llvm.ptr, 0, 7>)>)

// -----

!pair = !llvm.struct<(i32, ptr)>
!pairs = !llvm.array<2 x !pair>
llvm.func @aliases(%a: !pairs) -> !llvm.ptr {
  %0 = llvm.extractvalue %a[1, 1] : !pairs
  llvm.return %0 : !llvm.ptr
}

// -----

// A member that refers to the struct around it must stand alone once it is taken out.
llvm.func @recursive(%a: !llvm.struct<"a", (struct<"b", (array<1 x struct<"a">>, i8)>, struct<"a">)>) {
  %0 = llvm.extractvalue %a[0] : !llvm.struct<"a", (struct<"b", (array<1 x struct<"a">>, i8)>, struct<"a">)>
  %1 = llvm.extractvalue %a[1, 0, 0] : !llvm.struct<"a", (struct<"b", (array<1 x struct<"a">>, i8)>, struct<"a">)>
  %2 = llvm.extractvalue %0[1] : !llvm.struct<"b", (array<1 x struct<"a", (struct<"b">, struct<"a">)>>, i8)>
  llvm.return
}
