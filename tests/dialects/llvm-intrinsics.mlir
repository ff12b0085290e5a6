// RUN: %roundtrip %s

llvm.func @arithmetic(%i: i32, %f: f32) {
  %0 = llvm.intr.sqrt(%f) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  %1 = llvm.intr.pow(%f, %f) : (f32, f32) -> f32
  %2 = llvm.intr.fma(%f, %f, %f) : (f32, f32, f32) -> f32
  %3 = llvm.intr.sincos(%f) : (f32) -> !llvm.struct<(f32, f32)>
  %4 = llvm.intr.lround(%f) : (f32) -> i64
  %5 = llvm.intr.powi(%f, %i) : (f32, i32) -> f32
  %6 = "llvm.intr.is.fpclass"(%f) <{bit = 3 : i32}> : (f32) -> i1
  %7 = llvm.intr.bswap(%i) : (i32) -> i32
  %8 = llvm.intr.uadd.sat(%i, %i) : (i32, i32) -> i32
  %9 = llvm.intr.scmp(%i, %i) : (i32, i32) -> i8
  %10 = llvm.intr.fshl(%i, %i, %i) : (i32, i32, i32) -> i32
  %11 = "llvm.intr.abs"(%i) <{is_int_min_poison = true}> : (i32) -> i32
  %12 = "llvm.intr.ctlz"(%i) <{is_zero_poison = false}> : (i32) -> i32
  %13 = "llvm.intr.smul.with.overflow"(%i, %i) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %14 = llvm.intr.experimental.constrained.fpext %f strict : f32 to f64
  %15 = llvm.intr.experimental.constrained.sitofp %i dynamic maytrap : i32 to f32
  llvm.return
}

llvm.func @memory(%p: !llvm.ptr, %q: !llvm.ptr<1>, %n: i64, %b: i8) {
  "llvm.intr.memmove"(%p, %q, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr<1>, i64) -> ()
  "llvm.intr.memcpy.inline"(%p, %p) <{isVolatile = true, len = 4 : i32}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memset"(%p, %b, %n) <{arg_attrs = [{llvm.align = 8}, {}, {}], isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  "llvm.intr.memset.inline"(%p, %b) <{isVolatile = false, len = 4}> : (!llvm.ptr, i8) -> ()
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  llvm.intr.lifetime.start %p : !llvm.ptr
  %0 = llvm.intr.launder.invariant.group %q : !llvm.ptr<1>
  %1 = llvm.intr.invariant.start 8, %q : !llvm.ptr<1>
  llvm.intr.invariant.end %1, 8, %q : !llvm.ptr<1>
  %2 = llvm.intr.ptrmask %p, %n : (!llvm.ptr, i64) -> !llvm.ptr
  %3 = "llvm.intr.threadlocal.address"(%p) : (!llvm.ptr) -> !llvm.ptr
  %4 = llvm.intr.stacksave : !llvm.ptr
  llvm.intr.stackrestore %4 : !llvm.ptr
  llvm.intr.vastart %p : !llvm.ptr
  llvm.intr.vacopy %p to %q : !llvm.ptr<1>, !llvm.ptr
  llvm.return
}

#file = #llvm.di_file<"a.c" in "/src">
#variable = #llvm.di_local_variable<scope = #file, name = "x">
#scope = #llvm.alias_scope<id = distinct[0]<>, domain = <id = distinct[1]<>>>
llvm.func @hints(%c: i1, %i: i32, %p: !llvm.ptr) {
  llvm.intr.assume %c : i1
  llvm.intr.assume %c ["align"(%p, %i : !llvm.ptr, i32)] : i1 {note}
  %0 = llvm.intr.expect %i, %i : i32
  %1 = llvm.intr.expect.with.probability %i, %i, 0.25 : i32
  %2 = "llvm.intr.is.constant"(%i) : (i32) -> i1
  %3 = llvm.intr.ssa.copy %i : i32
  llvm.intr.experimental.noalias.scope.decl #scope
  %4 = "llvm.intr.annotation"(%i, %p, %p, %i) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
  %5 = "llvm.intr.ptr.annotation"(%p, %p, %p, %i, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
  "llvm.intr.var.annotation"(%p, %p, %p, %i, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
  llvm.intr.dbg.declare #variable = %p : !llvm.ptr
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_deref]> = %i : i32
  llvm.intr.dbg.label <scope = #file, name = "again">
  llvm.intr.trap
  llvm.intr.ubsantrap <{failureKind = 3 : i8}>
  %6 = llvm.intr.eh.typeid.for %p : (!llvm.ptr) -> i32
  llvm.return
}

llvm.func @coroutines(%c: i1, %p: !llvm.ptr) {
  %0 = llvm.intr.coro.align : i32
  %1 = llvm.intr.coro.id %0, %p, %p, %p : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  %2 = llvm.intr.coro.begin %1, %p : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  %3 = llvm.intr.coro.save %2 : (!llvm.ptr) -> !llvm.token
  %4 = llvm.intr.coro.suspend %3, %c : i8
  llvm.intr.coro.resume %2 : !llvm.ptr
  %5 = llvm.intr.coro.promise %2, %0, %c : (!llvm.ptr, i32, i1) -> !llvm.ptr
  %6 = llvm.intr.coro.end %2, %c, %3 : (!llvm.ptr, i1, !llvm.token) -> i1
  %7 = llvm.intr.coro.free %1, %2 : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  llvm.return
}

llvm.func @vectors(%i: i32, %f: f32, %v: vector<4xf32>, %p: !llvm.ptr, %ps: vector<4x!llvm.ptr>) {
  %0 = "llvm.intr.vscale"() : () -> i64
  %steps = llvm.intr.stepvector : vector<4xi32>
  %m = llvm.intr.get.active.lane.mask %i, %i : i32, i32 to vector<4xi1>
  %1 = llvm.intr.vector.extract %v[2] : vector<2xf32> from vector<4xf32>
  %2 = llvm.intr.vector.insert %1, %v[0] : vector<2xf32> into vector<4xf32>
  %3 = "llvm.intr.vector.interleave2"(%1, %1) : (vector<2xf32>, vector<2xf32>) -> vector<4xf32>
  %4 = "llvm.intr.vector.deinterleave2"(%v) : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
  %5 = "llvm.intr.vector.reduce.umax"(%steps) : (vector<4xi32>) -> i32
  %6 = "llvm.intr.vector.reduce.fadd"(%f, %v) : (f32, vector<4xf32>) -> f32
  %7 = llvm.intr.vector.reduce.fmin(%v) : (vector<4xf32>) -> f32
  %8 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %9 = llvm.intr.masked.gather %ps, %m, %v {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.store %v, %p, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  %10 = "llvm.intr.masked.expandload"(%p, %m, %v) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  "llvm.intr.masked.compressstore"(%v, %p, %m) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  llvm.return
}

llvm.func @matrices(%p: !llvm.ptr, %n: i64) {
  %0 = llvm.intr.matrix.column.major.load %p, <stride = %n> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> from !llvm.ptr stride i64
  %1 = llvm.intr.matrix.transpose %0 {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> into vector<4xf32>
  %2 = llvm.intr.matrix.multiply %0, %1 {lhs_columns = 2 : i32, lhs_rows = 2 : i32, rhs_columns = 2 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.matrix.column.major.store %2, %p, <stride = %n> {columns = 2 : i32, isVolatile = true, rows = 2 : i32} : vector<4xf32> to !llvm.ptr stride i64
  llvm.return
}

llvm.func @predicated(%i: vector<2xi64>, %f: vector<2xf32>, %m: vector<2xi1>, %n: i32, %p: !llvm.ptr, %x: f32, %k: i64) {
  %0 = "llvm.intr.vp.shl"(%i, %i, %m, %n) : (vector<2xi64>, vector<2xi64>, vector<2xi1>, i32) -> vector<2xi64>
  %1 = "llvm.intr.vp.urem"(%i, %i, %m, %n) : (vector<2xi64>, vector<2xi64>, vector<2xi1>, i32) -> vector<2xi64>
  %2 = "llvm.intr.vp.fsub"(%f, %f, %m, %n) : (vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  %3 = "llvm.intr.vp.fneg"(%f, %m, %n) : (vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  %4 = "llvm.intr.vp.fma"(%f, %f, %f, %m, %n) : (vector<2xf32>, vector<2xf32>, vector<2xf32>, vector<2xi1>, i32) -> vector<2xf32>
  %5 = "llvm.intr.vp.fptosi"(%f, %m, %n) : (vector<2xf32>, vector<2xi1>, i32) -> vector<2xi64>
  %6 = "llvm.intr.vp.inttoptr"(%i, %m, %n) : (vector<2xi64>, vector<2xi1>, i32) -> vector<2x!llvm.ptr>
  %7 = "llvm.intr.vp.ptrtoint"(%6, %m, %n) : (vector<2x!llvm.ptr>, vector<2xi1>, i32) -> vector<2xi64>
  %8 = "llvm.intr.vp.merge"(%m, %f, %f, %n) : (vector<2xi1>, vector<2xf32>, vector<2xf32>, i32) -> vector<2xf32>
  %9 = "llvm.intr.vp.reduce.or"(%k, %i, %m, %n) : (i64, vector<2xi64>, vector<2xi1>, i32) -> i64
  %10 = "llvm.intr.vp.reduce.fmax"(%x, %f, %m, %n) : (f32, vector<2xf32>, vector<2xi1>, i32) -> f32
  %11 = "llvm.intr.vp.load"(%p, %m, %n) : (!llvm.ptr, vector<2xi1>, i32) -> vector<2xf32>
  "llvm.intr.vp.store"(%f, %p, %m, %n) : (vector<2xf32>, !llvm.ptr, vector<2xi1>, i32) -> ()
  %12 = "llvm.intr.experimental.vp.strided.load"(%p, %k, %m, %n) : (!llvm.ptr, i64, vector<2xi1>, i32) -> vector<2xf32>
  "llvm.intr.experimental.vp.strided.store"(%f, %p, %k, %m, %n) : (vector<2xf32>, !llvm.ptr, i64, vector<2xi1>, i32) -> ()
  llvm.return
}
