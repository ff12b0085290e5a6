// RUN: %roundtrip %s

func.func @all(%z: complex<f32>, %x: f32, %n: i32) {
  %conj = complex.conj %z : complex<f32>
  %neg = complex.neg %z : complex<f32>
  %sign = complex.sign %z : complex<f32>
  %sqrt = complex.sqrt %z : complex<f32>
  %rsqrt = complex.rsqrt %z : complex<f32>
  %exp = complex.exp %z : complex<f32>
  %expm1 = complex.expm1 %z : complex<f32>
  %log = complex.log %z : complex<f32>
  %log1p = complex.log1p %z : complex<f32>
  %sin = complex.sin %z : complex<f32>
  %cos = complex.cos %z : complex<f32>
  %tan = complex.tan %z : complex<f32>
  %tanh = complex.tanh %z : complex<f32>
  %abs = complex.abs %z : complex<f32>
  %angle = complex.angle %z : complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %add = complex.add %z, %z : complex<f32>
  %sub = complex.sub %z, %z : complex<f32>
  %mul = complex.mul %z, %z : complex<f32>
  %div = complex.div %z, %z : complex<f32>
  %pow = complex.pow %z, %z : complex<f32>
  %atan2 = complex.atan2 %z, %z : complex<f32>
  %eq = complex.eq %z, %z : complex<f32>
  %neq = complex.neq %z, %z : complex<f32>
  %0 = complex.constant [1.0, -2.0] : complex<f64>
  %1 = complex.constant [1.0 : f32, 0.0 : f32] {tag} : complex<f32>
  %2 = complex.constant [1 : i8, 2 : i8] : complex<i8>
  %3 = complex.create %x, %re : complex<f32>
  %4 = complex.bitcast %z : complex<f32> to i64
  %5 = complex.abs %z fastmath<nnan, ninf> : complex<f32>
  %6 = complex.mul %z, %z fastmath<fast> : complex<f32>
  %7 = complex.powi %z, %n : complex<f32>, i32
  %8 = complex.powi %z, %n fastmath<afn> : complex<f32>, i32
  return
}
