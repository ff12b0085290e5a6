// RUN: %roundtrip %s

func.func @integers(%a: i32, %v: vector<2xi8>) {
  %absi = math.absi %a : i32
  %ctlz = math.ctlz %a : i32
  %cttz = math.cttz %a : i32
  %ctpop = math.ctpop %a : i32
  %0 = math.ipowi %v, %v : vector<2xi8>
  return
}

func.func @floats(%a: f32, %t: tensor<?xf64>, %n: tensor<?xi32>) {
  %absf = math.absf %a : f32
  %ceil = math.ceil %a : f32
  %floor = math.floor %a : f32
  %round = math.round %a : f32
  %roundeven = math.roundeven %a : f32
  %trunc = math.trunc %a : f32
  %sqrt = math.sqrt %a : f32
  %rsqrt = math.rsqrt %a : f32
  %cbrt = math.cbrt %a : f32
  %erf = math.erf %a : f32
  %erfc = math.erfc %a : f32
  %exp = math.exp %a : f32
  %exp2 = math.exp2 %a : f32
  %expm1 = math.expm1 %a : f32
  %log = math.log %a : f32
  %log2 = math.log2 %a : f32
  %log10 = math.log10 %a : f32
  %log1p = math.log1p %a : f32
  %sin = math.sin %a : f32
  %cos = math.cos %a : f32
  %tan = math.tan %a : f32
  %asin = math.asin %a : f32
  %acos = math.acos %a : f32
  %atan = math.atan %a : f32
  %sinh = math.sinh %a : f32
  %cosh = math.cosh %a : f32
  %tanh = math.tanh %a : f32
  %asinh = math.asinh %a : f32
  %acosh = math.acosh %a : f32
  %atanh = math.atanh %a : f32
  %isfinite = math.isfinite %t : tensor<?xf64>
  %isinf = math.isinf %t : tensor<?xf64>
  %isnan = math.isnan %t : tensor<?xf64>
  %isnormal = math.isnormal %t : tensor<?xf64>
  %atan2 = math.atan2 %a, %a fastmath<afn> : f32
  %copysign = math.copysign %a, %a fastmath<afn> : f32
  %powf = math.powf %a, %a fastmath<afn> : f32
  %0 = math.exp %t fastmath<fast> {tag} : tensor<?xf64>
  %1:2 = math.sincos %a fastmath<nnan> : f32
  %2 = math.isnan %a {fastmath = #arith.fastmath<ninf>} : f32
  %3 = math.fpowi %t, %n : tensor<?xf64>, tensor<?xi32>
  %4 = math.fma %a, %a, %a fastmath<contract> : f32
  %5 = math.clampf %a to [%floor, %a] fastmath<nsz> : f32
  return
}
