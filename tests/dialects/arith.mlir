// RUN: %roundtrip %s

func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant -7 : i64
  %2 = arith.constant {tag} 3 : index
  %3 = arith.constant 2.5 : f64
  %4 = arith.constant 0x7FC00000 : f32
  %5 = arith.constant 170141183460469231731687303715884105727 : i128
  %6 = arith.constant dense<[1, 2]> : vector<2xui8>
  %7 = arith.constant dense<0.5> : tensor<2x2xbf16>
  %8 = arith.constant sparse<[[1]], [4]> : tensor<3xi32>
  %9 = arith.constant 9
  return
}

func.func @integers(%a: i32, %v: vector<[4]xindex>, %t: tensor<*xi8>) {
  %addi = arith.addi %a, %a : i32
  %subi = arith.subi %a, %a : i32
  %muli = arith.muli %a, %a : i32
  %shli = arith.shli %a, %a : i32
  %andi = arith.andi %a, %a : i32
  %ori = arith.ori %a, %a : i32
  %xori = arith.xori %a, %a : i32
  %maxsi = arith.maxsi %a, %a : i32
  %maxui = arith.maxui %a, %a : i32
  %minsi = arith.minsi %a, %a : i32
  %minui = arith.minui %a, %a : i32
  %shrsi = arith.shrsi %a, %a : i32
  %shrui = arith.shrui %a, %a : i32
  %divsi = arith.divsi %a, %a : i32
  %divui = arith.divui %a, %a : i32
  %ceildivsi = arith.ceildivsi %a, %a : i32
  %ceildivui = arith.ceildivui %a, %a : i32
  %floordivsi = arith.floordivsi %a, %a : i32
  %remsi = arith.remsi %a, %a : i32
  %remui = arith.remui %a, %a : i32
  %0 = arith.addi %v, %v overflow<nuw, nsw> {tag} : vector<[4]xindex>
  %1 = arith.shli %t, %t overflow<none> : tensor<*xi8>
  %2 = arith.divsi %a, %a exact : i32
  %3 = arith.shrui %a, %a exact : i32
  %sum, %carry = arith.addui_extended %v, %v : vector<[4]xindex>, vector<[4]xi1>
  %4:2 = arith.mulsi_extended %a, %a : i32
  %5:2 = arith.mului_extended %a, %a : i32
  %eq = arith.cmpi eq, %a, %a : i32
  %ne = arith.cmpi ne, %a, %a : i32
  %slt = arith.cmpi slt, %a, %a : i32
  %sle = arith.cmpi sle, %a, %a : i32
  %sgt = arith.cmpi sgt, %a, %a : i32
  %sge = arith.cmpi sge, %a, %a : i32
  %ult = arith.cmpi ult, %a, %a : i32
  %ule = arith.cmpi ule, %a, %a : i32
  %ugt = arith.cmpi ugt, %a, %a : i32
  %uge = arith.cmpi uge, %a, %a : i32
  %6 = arith.cmpi "ult", %v, %v : vector<[4]xindex>
  %7 = arith.cmpi eq, %t, %t : tensor<*xi8>
  return
}

func.func @floats(%a: f32, %t: tensor<?xf16>) {
  %addf = arith.addf %a, %a : f32
  %subf = arith.subf %a, %a : f32
  %mulf = arith.mulf %a, %a : f32
  %divf = arith.divf %a, %a : f32
  %remf = arith.remf %a, %a : f32
  %maximumf = arith.maximumf %a, %a : f32
  %maxnumf = arith.maxnumf %a, %a : f32
  %minimumf = arith.minimumf %a, %a : f32
  %minnumf = arith.minnumf %a, %a : f32
  %0 = arith.addf %t, %t fastmath<ninf, nnan> : tensor<?xf16>
  %1 = arith.negf %a fastmath<fast> : f32
  %2 = arith.mulf %a, %a {fastmath = #arith.fastmath<reassoc, nsz, arcp, contract, afn>} : f32
  %false = arith.cmpf false, %a, %a : f32
  %oeq = arith.cmpf oeq, %a, %a : f32
  %ogt = arith.cmpf ogt, %a, %a : f32
  %oge = arith.cmpf oge, %a, %a : f32
  %olt = arith.cmpf olt, %a, %a : f32
  %ole = arith.cmpf ole, %a, %a : f32
  %one = arith.cmpf one, %a, %a : f32
  %ord = arith.cmpf ord, %a, %a : f32
  %ueq = arith.cmpf ueq, %a, %a : f32
  %ugt = arith.cmpf ugt, %a, %a : f32
  %uge = arith.cmpf uge, %a, %a : f32
  %ult = arith.cmpf ult, %a, %a : f32
  %ule = arith.cmpf ule, %a, %a : f32
  %une = arith.cmpf une, %a, %a : f32
  %uno = arith.cmpf uno, %a, %a : f32
  %true = arith.cmpf true, %a, %a : f32
  %3 = arith.cmpf olt, %t, %t fastmath<nnan> : tensor<?xf16>
  return
}

func.func @casts(%i: i32, %f: f32, %m: memref<4xi32>, %small: f4E2M1FN, %scale: f8E8M0FNU) {
  %extsi = arith.extsi %i : i32 to i64
  %extui = arith.extui %i : i32 to i64
  %sitofp = arith.sitofp %i : i32 to f32
  %uitofp = arith.uitofp %i : i32 to f32
  %bitcast = arith.bitcast %i : i32 to f32
  %fptosi = arith.fptosi %f : f32 to i8
  %fptoui = arith.fptoui %f : f32 to i8
  %index_cast = arith.index_cast %i : i32 to index
  %index_castui = arith.index_castui %i : i32 to index
  %to_nearest_even = arith.truncf %f to_nearest_even : f32 to f16
  %downward = arith.truncf %f downward : f32 to f16
  %upward = arith.truncf %f upward : f32 to f16
  %toward_zero = arith.truncf %f toward_zero : f32 to f16
  %to_nearest_away = arith.truncf %f to_nearest_away : f32 to f16
  %0 = arith.trunci %i overflow<nsw> : i32 to i1
  %1 = arith.index_cast %m : memref<4xi32> to memref<4xindex>
  %2 = arith.bitcast %m : memref<4xi32> to memref<4xf32>
  %3 = arith.extf %f : f32 to f64
  %4 = arith.extf %f fastmath<none> : f32 to f80
  %5 = arith.truncf %f fastmath<contract> : f32 to tf32
  %6 = arith.scaling_extf %small, %scale : f4E2M1FN, f8E8M0FNU to f32
  %7 = arith.scaling_truncf %f, %scale upward fastmath<afn> : f32, f8E8M0FNU to f4E2M1FN
  return
}

func.func @select(%c: i1, %mask: vector<2xi1>, %v: vector<2xf32>, %m: memref<?xf32>) {
  %0 = arith.select %c, %m, %m {tag} : memref<?xf32>
  %1 = arith.select %c, %v, %v : i1, vector<2xf32>
  %2 = arith.select %mask, %v, %v : vector<2xi1>, vector<2xf32>
  return
}

#fast = #arith.fastmath<fast>
#wraps = #arith.overflow<nsw, nuw>

func.func @whole_flags(%x: f32, %n: i32) {
  %0 = arith.addf %x, %x fastmath #fast : f32
  %1 = arith.negf %x fastmath #arith.fastmath<nnan> {tag} : f32
  %2 = arith.muli %n, %n overflow #wraps : i32
  return
}
