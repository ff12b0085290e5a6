// RUN: %roundtrip %s

llvm.func @arithmetic(%i: i32, %v: vector<4xi32>, %f: f32, %p: !llvm.ptr, %c: i1) {
  %0 = llvm.add %i, %i : i32
  %1 = llvm.mul %v, %v overflow<nuw, nsw> : vector<4xi32>
  %2 = llvm.sub %i, %i overflow<nsw> {note} : i32
  %3 = llvm.shl %i, %i overflow<none> : i32
  %4 = llvm.sdiv exact %i, %i : i32
  %5 = llvm.urem %i, %i : i32
  %6 = llvm.lshr exact %i, %i : i32
  %7 = llvm.or disjoint %i, %i : i32
  %8 = llvm.xor %i, %i : i32
  %9 = llvm.fdiv %f, %f {fastmathFlags = #llvm.fastmath<nnan, arcp>} : f32
  %10 = llvm.fneg %f : f32
  %11 = llvm.icmp "ult" %v, %v : vector<4xi32>
  %12 = llvm.icmp "eq" %p, %p : !llvm.ptr
  %13 = llvm.fcmp "_true" %f, %f {fastmathFlags = #llvm.fastmath<fast>} : f32
  %14 = llvm.select %11, %v, %v : vector<4xi1>, vector<4xi32>
  %15 = llvm.freeze %p : !llvm.ptr
  // The flags are a native property, which a dictionary does not set.
  %16 = llvm.add %i, %i overflow<nuw> {overflowFlags = 1 : i32} : i32
  %17 = "llvm.add"(%i, %i) <{overflowFlags = #llvm.overflow<nsw>}> : (i32, i32) -> i32
  llvm.return
}

llvm.func @casts(%i: i32, %f: f32, %p: !llvm.ptr) {
  %0 = llvm.trunc %i overflow<nuw> : i32 to i8
  %1 = llvm.sext %i : i32 to i64
  %2 = llvm.zext nneg %i : i32 to i64
  %3 = llvm.sitofp %i : i32 to f64
  %4 = llvm.uitofp nneg %i : i32 to !llvm.ppc_fp128
  %5 = llvm.fptoui %f : f32 to i16
  %6 = llvm.fpext %f : f32 to f64
  %7 = llvm.bitcast %f : f32 to vector<2xi16>
  %8 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %9 = llvm.ptrtoint %p : !llvm.ptr to i64
  %10 = llvm.inttoptr %9 dereferenceable<bytes = 8, mayBeNull = true> : i64 to !llvm.ptr
  llvm.return
}

llvm.func @aggregates(%i: i32, %s: vector<[4]xf32>) {
  %0 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<2xi32>
  %1 = llvm.mlir.constant(3 : index) : i64
  %2 = llvm.mlir.undef : !llvm.struct<(i32, array<2 x i64>)>
  %3 = llvm.mlir.none : !llvm.token
  %4 = llvm.insertvalue %1, %2[1, 0] : !llvm.struct<(i32, array<2 x i64>)>
  %5 = llvm.extractvalue %4[1] : !llvm.struct<(i32, array<2 x i64>)>
  %6 = llvm.insertelement %i, %0[%1 : i64] : vector<2xi32>
  %7 = llvm.extractelement %6[%i : i32] : vector<2xi32>
  %8 = llvm.shufflevector %0, %6 [3, -1, 0] : vector<2xi32>
  %9 = llvm.shufflevector %s, %s [0, 0] : vector<[4]xf32>
  llvm.return
}

llvm.func @memory(%n: i64, %i: i32, %f: f32) {
  %p = llvm.alloca %n x !llvm.struct<(i32, array<4 x f32>)> {alignment = 16} : (i64) -> !llvm.ptr
  %0 = llvm.alloca inalloca %n x i8 {alignment = 0} : (i64) -> !llvm.ptr<5>
  %1 = "llvm.alloca"(%n) <{alignment = 0, elem_type = i8}> : (i64) -> !llvm.ptr
  %2 = llvm.getelementptr %p[%n, 1, %i] : (!llvm.ptr, i64, i32) -> !llvm.ptr, !llvm.struct<(i32, array<4 x f32>)>
  %3 = llvm.getelementptr inbounds %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
  %4 = llvm.getelementptr inbounds|nuw %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, vector<2xi8>
  %5 = llvm.getelementptr nusw|nuw %p[%n] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %6 = llvm.load %p : !llvm.ptr -> i32
  %7 = llvm.load volatile %p atomic syncscope("agent") acquire {alignment = 4} : !llvm.ptr -> i32
  %8 = llvm.load %p invariant invariant_group dereferenceable<bytes = 4> {nontemporal} : !llvm.ptr -> !llvm.ptr
  llvm.store %f, %2 : f32, !llvm.ptr
  llvm.store volatile %i, %p atomic release invariant_group {alignment = 4} : i32, !llvm.ptr
  %9 = llvm.atomicrmw volatile _xor %p, %i syncscope("agent") monotonic : !llvm.ptr, i32
  %10 = llvm.cmpxchg weak volatile %p, %i, %9 seq_cst acquire {alignment = 8} : !llvm.ptr, i32
  llvm.fence syncscope("agent") acq_rel
  llvm.fence seq_cst
  %11 = llvm.va_arg %p : (!llvm.ptr) -> f64
  llvm.return
}

llvm.func @branches(%c: i1, %i: i32) -> i32 {
  llvm.cond_br %c weights([9, 1]), ^a(%i : i32), ^b
^a(%x: i32):
  llvm.switch %x : i32, ^b [
    -2: ^a(%i : i32),
    7: ^c
  ] {branch_weights = array<i32: 1, 2, 3>}
^b:
  llvm.switch %i : i32, ^a(%i : i32) []
^c:
  llvm.blocktag <id = 0>
  %to = llvm.blockaddress <function = @branches, tag = <id = 0>> : !llvm.ptr
  llvm.indirectbr %to : !llvm.ptr, [^d(%i : i32), ^e, ^f]
^d(%y: i32):
  llvm.return %y : i32
^e:
  llvm.br ^d(%i : i32) {loop_annotation = #llvm.loop_annotation<mustProgress = true>}
^f:
  llvm.unreachable
}

// -----

llvm.func @log(!llvm.ptr {llvm.noundef}, ...) -> (i32 {llvm.noundef})
llvm.func extern_weak coldcc @handler(...)

llvm.func @calls(%p: !llvm.ptr, %i: i32) attributes {personality = @handler} {
  %null = llvm.mlir.zero : !llvm.ptr
  %none = llvm.mlir.poison : !llvm.array<0 x ptr>
  %0 = llvm.call @log(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.nonnull}, i32) -> (i32 {llvm.noundef})
  llvm.call fastcc musttail %p(%i) ["one"(%i, %p : i32, !llvm.ptr), "two"()] {no_inline} : !llvm.ptr, (i32) -> ()
  llvm.call %p() [] : !llvm.ptr, () -> ()
  "llvm.call"(%p, %i) <{arg_attrs = [{}], op_bundle_sizes = array<i32>, op_bundle_tags = [], operandSegmentSizes = array<i32: 2, 0>}> : (!llvm.ptr, i32) -> ()
  %1 = llvm.call_intrinsic "llvm.ctpop"(%i) ["tag"(%i : i32)] : (i32 {llvm.noundef}) -> i32
  llvm.inline_asm "nop", "" : () -> ()
  %2 = llvm.inline_asm has_side_effects is_align_stack tail_call_kind = <tail> asm_dialect = intel operand_attrs = [{}] "bswap $0", "=r,0" %i : (i32) -> i32
  %3 = llvm.invoke @log(%p) to ^a(%i : i32) unwind ^pad vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
^a(%x: i32):
  llvm.invoke fastcc %p(%3) to ^b unwind ^pad ["tag"(%x : i32)] {branch_weights = array<i32: 5, 1>} : !llvm.ptr, (i32) -> ()
^b:
  llvm.return
^pad:
  %4 = llvm.landingpad cleanup (catch %null : !llvm.ptr) (filter %none : !llvm.array<0 x ptr>) : !llvm.struct<(ptr, i32)>
  llvm.resume %4 : !llvm.struct<(ptr, i32)>
}

// -----

llvm.comdat @groups {
  llvm.comdat_selector @first any
  llvm.comdat_selector @second samesize
}
llvm.mlir.global @count(1 : i32) : i32
llvm.mlir.global external @elsewhere() {addr_space = 2 : i32} : f64
llvm.mlir.global internal hidden thread_local unnamed_addr constant @text("hi\00") comdat(@groups::@first) {alignment = 2}
llvm.mlir.global private @self() : !llvm.ptr {
  %0 = llvm.mlir.addressof @self : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
"llvm.mlir.global"() <{global_type = i8, linkage = #llvm.linkage<external>, sym_name = "bare"}> ({}) : () -> ()
llvm.mlir.alias weak protected thread_local local_unnamed_addr @other {dso_local} : i32 {
  %0 = llvm.mlir.addressof @count : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc internal hidden unnamed_addr @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.func @choose() -> !llvm.ptr {
  %0 = llvm.dso_local_equivalent @start : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func weak_odr hidden local_unnamed_addr fastcc @start() vscale_range(1, 16) comdat(@groups::@second) attributes {no_unwind, sym_visibility = "private"} {
  llvm.call @chosen() : () -> ()
  llvm.return
}
llvm.mlir.global_ctors ctors = [@start], priorities = [1 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [], priorities = [], data = []
llvm.linker_options ["-lm"]
llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]

llvm.func @short_pointer(%to: !llvm.ptr<1>) {
  llvm.indirectbr %to : <1>, [^done]
^done:
  llvm.return
}

llvm.mlir.global external @empty_initializer() : i32 {
}

// -----

// Half way through a lowering, the return has been converted and the signature has not.
func.func @half_lowered(%x: i64) -> index {
  llvm.return %x : i64
}
