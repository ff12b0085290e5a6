module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>, !llvm.ptr<271> = dense<32> : vector<4xi64>, !llvm.ptr<272> = dense<64> : vector<4xi64>, i64 = dense<64> : vector<2xi64>, i128 = dense<128> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>, fir.defaultkind = "a1c4d8i4l4r4", fir.kindmap = "", llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.ident = "Debian flang version 22.1.8", llvm.target_triple = "x86_64-pc-linux-gnu"} {
  func.func @_QPdouble(%arg0: !fir.ref<!fir.array<?xf32>> {fir.bindc_name = "x"}, %arg1: !fir.ref<i32> {fir.bindc_name = "n"}) {
    %0 = fir.alloca !fir.box<!fir.array<?xf32>>
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 2.000000e+00 : f32
    %c1 = arith.constant 1 : index
    %c1_i32 = arith.constant 1 : i32
    %c0 = arith.constant 0 : index
    %1 = fir.dummy_scope : !fir.dscope
    %2 = fir.alloca i32 {bindc_name = "i", uniq_name = "_QFdoubleEi"}
    %3 = fir.declare %2 {uniq_name = "_QFdoubleEi"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %4 = fir.declare %arg1 dummy_scope %1 arg 2 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QFdoubleEn"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %5 = fir.alloca !fir.box<!fir.heap<!fir.array<?xf32>>> {bindc_name = "t", uniq_name = "_QFdoubleEt"}
    %6 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
    %7 = fir.shape %c0 : (index) -> !fir.shape<1>
    %8 = fir.embox %6(%7) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
    fir.store %8 to %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %9 = fir.declare %5 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFdoubleEt"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %10 = fir.load %4 : !fir.ref<i32>
    %11 = fir.convert %10 : (i32) -> i64
    %12 = fir.convert %11 : (i64) -> index
    %13 = arith.cmpi sgt, %12, %c0 : index
    %14 = arith.select %13, %12, %c0 : index
    %15 = fir.shape %14 : (index) -> !fir.shape<1>
    %16 = fir.declare %arg0(%15) dummy_scope %1 arg 1 {fortran_attrs = #fir.var_attrs<intent_inout>, uniq_name = "_QFdoubleEx"} : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>, !fir.dscope) -> !fir.ref<!fir.array<?xf32>>
    %17 = fir.embox %16(%15) : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    %18 = fir.load %4 : !fir.ref<i32>
    %19 = fir.convert %18 : (i32) -> index
    %20 = arith.cmpi sgt, %19, %c0 : index
    %21 = arith.select %20, %19, %c0 : index
    %22 = fir.allocmem !fir.array<?xf32>, %21 {fir.must_be_heap = true, uniq_name = "_QFdoubleEt.alloc"}
    %23 = fir.shape %21 : (index) -> !fir.shape<1>
    %24 = fir.embox %22(%23) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
    fir.store %24 to %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %25 = fir.convert %c1_i32 : (i32) -> index
    %26 = fir.load %4 : !fir.ref<i32>
    %27 = fir.convert %26 : (i32) -> index
    %28 = fir.convert %25 : (index) -> i32
    %29 = fir.do_loop %arg2 = %25 to %27 step %c1 iter_args(%arg3 = %28) -> (i32) {
      fir.store %arg3 to %3 : !fir.ref<i32>
      %50 = fir.load %3 : !fir.ref<i32>
      %51 = fir.convert %50 : (i32) -> i64
      %52 = fir.array_coor %16(%15) %51 : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>, i64) -> !fir.ref<f32>
      %53 = fir.load %52 : !fir.ref<f32>
      %54 = arith.mulf %53, %cst fastmath<contract> : f32
      %55 = fir.load %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
      %56 = fir.load %3 : !fir.ref<i32>
      %57 = fir.convert %56 : (i32) -> i64
      %58 = fir.box_addr %55 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
      %c0_1 = arith.constant 0 : index
      %59:3 = fir.box_dims %55, %c0_1 : (!fir.box<!fir.heap<!fir.array<?xf32>>>, index) -> (index, index, index)
      %60 = fir.shape_shift %59#0, %59#1 : (index, index) -> !fir.shapeshift<1>
      %61 = fir.array_coor %58(%60) %57 : (!fir.heap<!fir.array<?xf32>>, !fir.shapeshift<1>, i64) -> !fir.ref<f32>
      fir.store %54 to %61 : !fir.ref<f32>
      %62 = fir.convert %c1 : (index) -> i32
      %63 = fir.load %3 : !fir.ref<i32>
      %64 = arith.addi %63, %62 overflow<nsw> : i32
      fir.result %64 : i32
    }
    fir.store %29 to %3 : !fir.ref<i32>
    %30 = fir.load %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %31 = fir.box_addr %30 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    %c0_0 = arith.constant 0 : index
    %32:3 = fir.box_dims %30, %c0_0 : (!fir.box<!fir.heap<!fir.array<?xf32>>>, index) -> (index, index, index)
    %33 = fir.shape_shift %32#0, %32#1 : (index, index) -> !fir.shapeshift<1>
    %34 = fir.embox %31(%33) : (!fir.heap<!fir.array<?xf32>>, !fir.shapeshift<1>) -> !fir.box<!fir.array<?xf32>>
    %35 = fir.shape %14 : (index) -> !fir.shape<1>
    %36 = fir.embox %16(%35) : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    fir.store %36 to %0 : !fir.ref<!fir.box<!fir.array<?xf32>>>
    %37 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %c16 = arith.constant 16 : index
    %c16_i32 = arith.constant 16 : i32
    %38 = fir.convert %0 : (!fir.ref<!fir.box<!fir.array<?xf32>>>) -> !fir.ref<!fir.box<none>>
    %39 = fir.convert %34 : (!fir.box<!fir.array<?xf32>>) -> !fir.box<none>
    %40 = fir.convert %37 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    fir.call @_FortranAAssign(%38, %39, %40, %c16_i32) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %41 = fir.load %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %42 = fir.box_addr %41 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    fir.freemem %42 : !fir.heap<!fir.array<?xf32>>
    %43 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
    %44 = fir.shape %c0 : (index) -> !fir.shape<1>
    %45 = fir.embox %43(%44) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
    fir.store %45 to %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %46 = fir.load %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %47 = fir.box_addr %46 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    %48 = fir.convert %47 : (!fir.heap<!fir.array<?xf32>>) -> i64
    %49 = arith.cmpi ne, %48, %c0_i64 : i64
    fir.if %49 {
      %50 = fir.load %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
      %51 = fir.box_addr %50 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
      fir.freemem %51 : !fir.heap<!fir.array<?xf32>>
      %52 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
      %53 = fir.shape %c0 : (index) -> !fir.shape<1>
      %54 = fir.embox %52(%53) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
      fir.store %54 to %9 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    }
    return
  }
  func.func @_QPcorner(%arg0: !fir.ref<i32> {fir.bindc_name = "n"}) -> f32 {
    %c0_i64 = arith.constant 0 : i64
    %c1 = arith.constant 1 : index
    %c3_i32 = arith.constant 3 : i32
    %c1_i32 = arith.constant 1 : i32
    %c0 = arith.constant 0 : index
    %0 = fir.dummy_scope : !fir.dscope
    %1 = fir.alloca !fir.box<!fir.heap<!fir.array<?x?xf32>>> {bindc_name = "a", uniq_name = "_QFcornerEa"}
    %2 = fir.zero_bits !fir.heap<!fir.array<?x?xf32>>
    %3 = fir.shape %c0, %c0 : (index, index) -> !fir.shape<2>
    %4 = fir.embox %2(%3) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
    fir.store %4 to %1 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %5 = fir.declare %1 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFcornerEa"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %6 = fir.alloca !fir.box<!fir.heap<!fir.array<?xf32>>> {bindc_name = "column", uniq_name = "_QFcornerEcolumn"}
    %7 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
    %8 = fir.shape %c0 : (index) -> !fir.shape<1>
    %9 = fir.embox %7(%8) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
    fir.store %9 to %6 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %10 = fir.declare %6 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFcornerEcolumn"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %11 = fir.alloca f32 {bindc_name = "corner", uniq_name = "_QFcornerEcorner"}
    %12 = fir.declare %11 {uniq_name = "_QFcornerEcorner"} : (!fir.ref<f32>) -> !fir.ref<f32>
    %13 = fir.declare %arg0 dummy_scope %0 arg 1 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QFcornerEn"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %14 = fir.load %13 : !fir.ref<i32>
    %15 = fir.convert %14 : (i32) -> index
    %16 = fir.load %13 : !fir.ref<i32>
    %17 = fir.convert %16 : (i32) -> index
    %18 = arith.cmpi sgt, %15, %c0 : index
    %19 = arith.select %18, %15, %c0 : index
    %20 = arith.cmpi sgt, %17, %c0 : index
    %21 = arith.select %20, %17, %c0 : index
    %22 = fir.allocmem !fir.array<?x?xf32>, %19, %21 {fir.must_be_heap = true, uniq_name = "_QFcornerEa.alloc"}
    %23 = fir.shape %19, %21 : (index, index) -> !fir.shape<2>
    %24 = fir.embox %22(%23) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
    fir.store %24 to %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %25 = fir.convert %c1_i32 : (i32) -> f32
    %26 = fir.alloca f32
    fir.store %25 to %26 : !fir.ref<f32>
    %27 = fir.embox %26 : (!fir.ref<f32>) -> !fir.box<f32>
    %28 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %c16 = arith.constant 16 : index
    %c25_i32 = arith.constant 25 : i32
    %29 = fir.convert %5 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>) -> !fir.ref<!fir.box<none>>
    %30 = fir.convert %27 : (!fir.box<f32>) -> !fir.box<none>
    %31 = fir.convert %28 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    fir.call @_FortranAAssign(%29, %30, %31, %c25_i32) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %32 = fir.load %13 : !fir.ref<i32>
    %33 = arith.cmpi sgt, %32, %c3_i32 : i32
    fir.if %33 {
      %50 = fir.load %13 : !fir.ref<i32>
      %51 = fir.convert %50 : (i32) -> index
      %52 = arith.cmpi sgt, %51, %c0 : index
      %53 = arith.select %52, %51, %c0 : index
      %54 = fir.allocmem !fir.array<?xf32>, %53 {fir.must_be_heap = true, uniq_name = "_QFcornerEcolumn.alloc"}
      %55 = fir.shape %53 : (index) -> !fir.shape<1>
      %56 = fir.embox %54(%55) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
      fir.store %56 to %10 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
      %57 = fir.load %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
      %58:3 = fir.box_dims %57, %c0 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
      %59 = arith.addi %58#0, %58#1 : index
      %60 = arith.subi %59, %c1 : index
      %61 = arith.subi %60, %58#0 : index
      %62 = arith.addi %61, %c1 : index
      %63 = arith.cmpi sgt, %62, %c0 : index
      %64 = arith.select %63, %62, %c0 : index
      %65 = fir.shape %64 : (index) -> !fir.shape<1>
      %66 = fir.box_addr %57 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
      %c0_2 = arith.constant 0 : index
      %67:3 = fir.box_dims %57, %c0_2 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
      %c1_3 = arith.constant 1 : index
      %68:3 = fir.box_dims %57, %c1_3 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
      %69 = fir.shape_shift %67#0, %67#1, %68#0, %68#1 : (index, index, index, index) -> !fir.shapeshift<2>
      %70 = fir.undefined index
      %71 = fir.slice %58#0, %60, %c1, %c1, %70, %70 : (index, index, index, index, index, index) -> !fir.slice<2>
      %72 = fir.embox %66(%69) [%71] : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>, !fir.slice<2>) -> !fir.box<!fir.array<?xf32>>
      %73 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
      %c16_4 = arith.constant 16 : index
      %c28_i32 = arith.constant 28 : i32
      %74 = fir.convert %10 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.ref<!fir.box<none>>
      %75 = fir.convert %72 : (!fir.box<!fir.array<?xf32>>) -> !fir.box<none>
      %76 = fir.convert %73 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
      fir.call @_FortranAAssign(%74, %75, %76, %c28_i32) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
      %77 = fir.load %10 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
      %78 = fir.box_addr %77 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
      %79 = fir.convert %78 : (!fir.heap<!fir.array<?xf32>>) -> !fir.ref<!fir.array<?xf32>>
      fir.call @_QPdouble(%79, %13) fastmath<contract> : (!fir.ref<!fir.array<?xf32>>, !fir.ref<i32>) -> ()
      %80 = fir.load %10 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
      %81 = fir.load %13 : !fir.ref<i32>
      %82 = fir.convert %81 : (i32) -> i64
      %83 = fir.box_addr %80 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
      %c0_5 = arith.constant 0 : index
      %84:3 = fir.box_dims %80, %c0_5 : (!fir.box<!fir.heap<!fir.array<?xf32>>>, index) -> (index, index, index)
      %85 = fir.shape_shift %84#0, %84#1 : (index, index) -> !fir.shapeshift<1>
      %86 = fir.array_coor %83(%85) %82 : (!fir.heap<!fir.array<?xf32>>, !fir.shapeshift<1>, i64) -> !fir.ref<f32>
      %87 = fir.load %86 : !fir.ref<f32>
      %88 = fir.load %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
      %89 = fir.box_addr %88 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
      %c0_6 = arith.constant 0 : index
      %90:3 = fir.box_dims %88, %c0_6 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
      %c1_7 = arith.constant 1 : index
      %91:3 = fir.box_dims %88, %c1_7 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
      %92 = fir.shape_shift %90#0, %90#1, %91#0, %91#1 : (index, index, index, index) -> !fir.shapeshift<2>
      %93 = fir.array_coor %89(%92) %c1, %c1 : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>, index, index) -> !fir.ref<f32>
      fir.store %87 to %93 : !fir.ref<f32>
    }
    %34 = fir.load %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %35 = fir.box_addr %34 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
    %c0_0 = arith.constant 0 : index
    %36:3 = fir.box_dims %34, %c0_0 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %c1_1 = arith.constant 1 : index
    %37:3 = fir.box_dims %34, %c1_1 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %38 = fir.shape_shift %36#0, %36#1, %37#0, %37#1 : (index, index, index, index) -> !fir.shapeshift<2>
    %39 = fir.array_coor %35(%38) %c1, %c1 : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>, index, index) -> !fir.ref<f32>
    %40 = fir.load %39 : !fir.ref<f32>
    fir.store %40 to %12 : !fir.ref<f32>
    %41 = fir.load %12 : !fir.ref<f32>
    %42 = fir.load %10 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %43 = fir.box_addr %42 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    %44 = fir.convert %43 : (!fir.heap<!fir.array<?xf32>>) -> i64
    %45 = arith.cmpi ne, %44, %c0_i64 : i64
    fir.if %45 {
      %50 = fir.load %10 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
      %51 = fir.box_addr %50 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
      fir.freemem %51 : !fir.heap<!fir.array<?xf32>>
      %52 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
      %53 = fir.shape %c0 : (index) -> !fir.shape<1>
      %54 = fir.embox %52(%53) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
      fir.store %54 to %10 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    }
    %46 = fir.load %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %47 = fir.box_addr %46 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
    %48 = fir.convert %47 : (!fir.heap<!fir.array<?x?xf32>>) -> i64
    %49 = arith.cmpi ne, %48, %c0_i64 : i64
    fir.if %49 {
      %50 = fir.load %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
      %51 = fir.box_addr %50 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
      fir.freemem %51 : !fir.heap<!fir.array<?x?xf32>>
      %52 = fir.zero_bits !fir.heap<!fir.array<?x?xf32>>
      %53 = fir.shape %c0, %c0 : (index, index) -> !fir.shape<2>
      %54 = fir.embox %52(%53) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
      fir.store %54 to %5 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    }
    return %41 : f32
  }
  func.func @_QPsettle(%arg0: !fir.ref<f32> {fir.bindc_name = "total"}, %arg1: !fir.ref<i32> {fir.bindc_name = "n"}) {
    %0 = fir.alloca !fir.box<!fir.array<?xf32>>
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 1.000000e+00 : f32
    %c-1 = arith.constant -1 : index
    %c1 = arith.constant 1 : index
    %false = arith.constant false
    %c3_i32 = arith.constant 3 : i32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %c2_i32 = arith.constant 2 : i32
    %cst_1 = arith.constant 1.000000e+02 : f32
    %c0 = arith.constant 0 : index
    %1 = fir.dummy_scope : !fir.dscope
    %2 = fir.declare %arg1 dummy_scope %1 arg 2 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QFsettleEn"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %3 = fir.declare %arg0 dummy_scope %1 arg 1 {fortran_attrs = #fir.var_attrs<intent_inout>, uniq_name = "_QFsettleEtotal"} : (!fir.ref<f32>, !fir.dscope) -> !fir.ref<f32>
    %4 = fir.alloca !fir.box<!fir.heap<!fir.array<?xf32>>> {bindc_name = "work", uniq_name = "_QFsettleEwork"}
    %5 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
    %6 = fir.shape %c0 : (index) -> !fir.shape<1>
    %7 = fir.embox %5(%6) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
    fir.store %7 to %4 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %8 = fir.declare %4 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFsettleEwork"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    cf.br ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb6
    %9 = fir.load %3 : !fir.ref<f32>
    %10 = arith.cmpf olt, %9, %cst_1 fastmath<contract> : f32
    cf.cond_br %10, ^bb2, ^bb7
  ^bb2:  // pred: ^bb1
    %11 = fir.load %2 : !fir.ref<i32>
    %12 = fir.convert %11 : (i32) -> index
    %13 = arith.cmpi sgt, %12, %c0 : index
    %14 = arith.select %13, %12, %c0 : index
    %15 = fir.allocmem !fir.array<?xf32>, %14 {fir.must_be_heap = true, uniq_name = "_QFsettleEwork.alloc"}
    %16 = fir.shape %14 : (index) -> !fir.shape<1>
    %17 = fir.embox %15(%16) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
    fir.store %17 to %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %18 = fir.load %2 : !fir.ref<i32>
    %19 = arith.cmpi slt, %18, %c2_i32 : i32
    cf.cond_br %19, ^bb3, ^bb4
  ^bb3:  // pred: ^bb2
    cf.br ^bb8
  ^bb4:  // pred: ^bb2
    %20 = fir.load %3 : !fir.ref<f32>
    %21 = arith.cmpf olt, %20, %cst_0 fastmath<contract> : f32
    cf.cond_br %21, ^bb5, ^bb6
  ^bb5:  // pred: ^bb4
    fir.call @_FortranAStopStatement(%c3_i32, %false, %false) fastmath<contract> : (i32, i1, i1) -> ()
    fir.unreachable
  ^bb6:  // pred: ^bb4
    %22 = fir.load %3 : !fir.ref<f32>
    %23 = fir.load %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %24:3 = fir.box_dims %23, %c0 : (!fir.box<!fir.heap<!fir.array<?xf32>>>, index) -> (index, index, index)
    %25 = arith.addi %24#0, %24#1 : index
    %26 = arith.subi %25, %c1 : index
    %27 = arith.subi %26, %24#0 : index
    %28 = arith.addi %27, %c1 : index
    %29 = arith.cmpi sgt, %28, %c0 : index
    %30 = arith.select %29, %28, %c0 : index
    %31 = fir.shape %30 : (index) -> !fir.shape<1>
    %32 = fir.box_addr %23 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    %c0_2 = arith.constant 0 : index
    %33:3 = fir.box_dims %23, %c0_2 : (!fir.box<!fir.heap<!fir.array<?xf32>>>, index) -> (index, index, index)
    %34 = fir.shape_shift %33#0, %33#1 : (index, index) -> !fir.shapeshift<1>
    %35 = fir.undefined index
    %36 = fir.slice %24#0, %26, %c1 : (index, index, index) -> !fir.slice<1>
    %37 = fir.embox %32(%34) [%36] : (!fir.heap<!fir.array<?xf32>>, !fir.shapeshift<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xf32>>
    %38 = fir.alloca f32
    fir.store %22 to %38 : !fir.ref<f32>
    %39 = fir.embox %38 : (!fir.ref<f32>) -> !fir.box<f32>
    fir.store %37 to %0 : !fir.ref<!fir.box<!fir.array<?xf32>>>
    %40 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %c16 = arith.constant 16 : index
    %c44_i32 = arith.constant 44 : i32
    %41 = fir.convert %0 : (!fir.ref<!fir.box<!fir.array<?xf32>>>) -> !fir.ref<!fir.box<none>>
    %42 = fir.convert %39 : (!fir.box<f32>) -> !fir.box<none>
    %43 = fir.convert %40 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    fir.call @_FortranAAssign(%41, %42, %43, %c44_i32) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %44 = fir.load %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %45 = fir.load %2 : !fir.ref<i32>
    %46 = fir.convert %45 : (i32) -> i64
    %47 = fir.convert %46 : (i64) -> index
    %48 = arith.subi %c1, %47 : index
    %49 = arith.addi %48, %c-1 : index
    %50 = arith.divsi %49, %c-1 : index
    %51 = arith.cmpi sgt, %50, %c0 : index
    %52 = arith.select %51, %50, %c0 : index
    %53 = fir.shape %52 : (index) -> !fir.shape<1>
    %54 = fir.box_addr %44 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    %c0_3 = arith.constant 0 : index
    %55:3 = fir.box_dims %44, %c0_3 : (!fir.box<!fir.heap<!fir.array<?xf32>>>, index) -> (index, index, index)
    %56 = fir.shape_shift %55#0, %55#1 : (index, index) -> !fir.shapeshift<1>
    %57 = fir.undefined index
    %58 = fir.slice %47, %c1, %c-1 : (index, index, index) -> !fir.slice<1>
    %59 = fir.embox %54(%56) [%58] : (!fir.heap<!fir.array<?xf32>>, !fir.shapeshift<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xf32>>
    %60 = fir.allocmem !fir.array<?xf32>, %52 {bindc_name = ".tmp.array", uniq_name = ""}
    %61 = fir.declare %60(%53) {uniq_name = ".tmp.array"} : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.heap<!fir.array<?xf32>>
    %62 = fir.embox %61(%53) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    %true = arith.constant true
    %c1_4 = arith.constant 1 : index
    fir.do_loop %arg2 = %c1_4 to %52 step %c1_4 unordered {
      %90 = fir.array_coor %59 %arg2 : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<f32>
      %91 = fir.load %90 : !fir.ref<f32>
      %92 = arith.addf %91, %cst fastmath<contract> : f32
      %93 = fir.array_coor %61(%53) %arg2 : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>, index) -> !fir.ref<f32>
      fir.store %92 to %93 : !fir.ref<f32>
    }
    %63 = fir.undefined tuple<!fir.box<!fir.array<?xf32>>, i1>
    %64 = fir.insert_value %63, %true, [1 : index] : (tuple<!fir.box<!fir.array<?xf32>>, i1>, i1) -> tuple<!fir.box<!fir.array<?xf32>>, i1>
    %65 = fir.insert_value %64, %62, [0 : index] : (tuple<!fir.box<!fir.array<?xf32>>, i1>, !fir.box<!fir.array<?xf32>>) -> tuple<!fir.box<!fir.array<?xf32>>, i1>
    %66 = fir.shape %52 : (index) -> !fir.shape<1>
    %67 = fir.embox %61(%66) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    %68 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %c16_5 = arith.constant 16 : index
    %c45_i32 = arith.constant 45 : i32
    %69 = fir.convert %8 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) -> !fir.ref<!fir.box<none>>
    %70 = fir.convert %67 : (!fir.box<!fir.array<?xf32>>) -> !fir.box<none>
    %71 = fir.convert %68 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    fir.call @_FortranAAssign(%69, %70, %71, %c45_i32) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %72 = fir.box_addr %62 : (!fir.box<!fir.array<?xf32>>) -> !fir.heap<!fir.array<?xf32>>
    fir.freemem %72 : !fir.heap<!fir.array<?xf32>>
    %73 = fir.load %3 : !fir.ref<f32>
    %74 = fir.load %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %75 = fir.box_addr %74 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    %c0_6 = arith.constant 0 : index
    %76:3 = fir.box_dims %74, %c0_6 : (!fir.box<!fir.heap<!fir.array<?xf32>>>, index) -> (index, index, index)
    %77 = fir.shape_shift %76#0, %76#1 : (index, index) -> !fir.shapeshift<1>
    %78 = fir.array_coor %75(%77) %c1 : (!fir.heap<!fir.array<?xf32>>, !fir.shapeshift<1>, index) -> !fir.ref<f32>
    %79 = fir.load %78 : !fir.ref<f32>
    %80 = arith.addf %73, %79 fastmath<contract> : f32
    fir.store %80 to %3 : !fir.ref<f32>
    %81 = fir.load %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %82 = fir.box_addr %81 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    fir.freemem %82 : !fir.heap<!fir.array<?xf32>>
    %83 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
    %84 = fir.shape %c0 : (index) -> !fir.shape<1>
    %85 = fir.embox %83(%84) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
    fir.store %85 to %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    cf.br ^bb1
  ^bb7:  // pred: ^bb1
    cf.br ^bb8
  ^bb8:  // 2 preds: ^bb3, ^bb7
    %86 = fir.load %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    %87 = fir.box_addr %86 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
    %88 = fir.convert %87 : (!fir.heap<!fir.array<?xf32>>) -> i64
    %89 = arith.cmpi ne, %88, %c0_i64 : i64
    fir.if %89 {
      %90 = fir.load %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
      %91 = fir.box_addr %90 : (!fir.box<!fir.heap<!fir.array<?xf32>>>) -> !fir.heap<!fir.array<?xf32>>
      fir.freemem %91 : !fir.heap<!fir.array<?xf32>>
      %92 = fir.zero_bits !fir.heap<!fir.array<?xf32>>
      %93 = fir.shape %c0 : (index) -> !fir.shape<1>
      %94 = fir.embox %92(%93) : (!fir.heap<!fir.array<?xf32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xf32>>>
      fir.store %94 to %8 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>
    }
    return
  }
  func.func @_QPsquare(%arg0: !fir.ref<i32> {fir.bindc_name = "n"}, %arg1: !fir.ref<f32> {fir.bindc_name = "trace"}) {
    %c61_i32 = arith.constant 61 : i32
    %c0 = arith.constant 0 : index
    %c5_i32 = arith.constant 5 : i32
    %c58_i32 = arith.constant 58 : i32
    %true = arith.constant true
    %false = arith.constant false
    %c1_i32 = arith.constant 1 : i32
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %c9_i32 = arith.constant 9 : i32
    %cst = arith.constant -1.000000e+00 : f32
    %c0_i64 = arith.constant 0 : i64
    %0 = fir.alloca !fir.box<!fir.heap<!fir.array<?x?xf32>>>
    %1 = fir.dummy_scope : !fir.dscope
    %2 = fir.alloca !fir.box<!fir.heap<!fir.array<?x?xf32>>> {bindc_name = "a", uniq_name = "_QFsquareEa"}
    %3 = fir.zero_bits !fir.heap<!fir.array<?x?xf32>>
    %4 = fir.shape %c0, %c0 : (index, index) -> !fir.shape<2>
    %5 = fir.embox %3(%4) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
    fir.store %5 to %2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %6 = fir.declare %2 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFsquareEa"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %7 = fir.alloca !fir.box<!fir.heap<!fir.array<?x?xf32>>> {bindc_name = "b", uniq_name = "_QFsquareEb"}
    %8 = fir.zero_bits !fir.heap<!fir.array<?x?xf32>>
    %9 = fir.shape %c0, %c0 : (index, index) -> !fir.shape<2>
    %10 = fir.embox %8(%9) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
    fir.store %10 to %7 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %11 = fir.declare %7 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFsquareEb"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %12 = fir.alloca i32 {bindc_name = "i", uniq_name = "_QFsquareEi"}
    %13 = fir.declare %12 {uniq_name = "_QFsquareEi"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %14 = fir.declare %arg0 dummy_scope %1 arg 1 {fortran_attrs = #fir.var_attrs<intent_in>, uniq_name = "_QFsquareEn"} : (!fir.ref<i32>, !fir.dscope) -> !fir.ref<i32>
    %15 = fir.alloca i32 {bindc_name = "status", uniq_name = "_QFsquareEstatus"}
    %16 = fir.declare %15 {uniq_name = "_QFsquareEstatus"} : (!fir.ref<i32>) -> !fir.ref<i32>
    %17 = fir.declare %arg1 dummy_scope %1 arg 2 {fortran_attrs = #fir.var_attrs<intent_out>, uniq_name = "_QFsquareEtrace"} : (!fir.ref<f32>, !fir.dscope) -> !fir.ref<f32>
    %18 = fir.load %14 : !fir.ref<i32>
    %19 = fir.convert %18 : (i32) -> index
    %20 = fir.load %14 : !fir.ref<i32>
    %21 = fir.convert %20 : (i32) -> index
    %22 = arith.cmpi sgt, %19, %c0 : index
    %23 = arith.select %22, %19, %c0 : index
    %24 = arith.cmpi sgt, %21, %c0 : index
    %25 = arith.select %24, %21, %c0 : index
    %26 = fir.allocmem !fir.array<?x?xf32>, %23, %25 {fir.must_be_heap = true, uniq_name = "_QFsquareEa.alloc"}
    %27 = fir.shape %23, %25 : (index, index) -> !fir.shape<2>
    %28 = fir.embox %26(%27) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
    fir.store %28 to %6 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %29 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %30 = fir.convert %29 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    %31 = fir.call @_FortranAioBeginExternalListInput(%c5_i32, %30, %c58_i32) fastmath<contract> : (i32, !fir.ref<i8>, i32) -> !fir.ref<i8>
    fir.call @_FortranAioEnableHandlers(%31, %true, %false, %false, %false, %false) fastmath<contract> : (!fir.ref<i8>, i1, i1, i1, i1, i1) -> ()
    %32 = fir.convert %c1_i32 : (i32) -> index
    %33 = fir.load %14 : !fir.ref<i32>
    %34 = fir.convert %33 : (i32) -> index
    %35:2 = fir.iterate_while (%arg2 = %32 to %34 step %c1) and (%arg3 = %true) -> (index, i1) {
      %91 = fir.convert %arg2 : (index) -> i32
      fir.store %91 to %13 : !fir.ref<i32>
      %92 = fir.if %arg3 -> (i1) {
        %95 = fir.load %6 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
        %96 = fir.load %13 : !fir.ref<i32>
        %97 = fir.convert %96 : (i32) -> i64
        %98 = fir.load %13 : !fir.ref<i32>
        %99 = fir.convert %98 : (i32) -> i64
        %100 = fir.box_addr %95 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
        %c0_3 = arith.constant 0 : index
        %101:3 = fir.box_dims %95, %c0_3 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
        %c1_4 = arith.constant 1 : index
        %102:3 = fir.box_dims %95, %c1_4 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
        %103 = fir.shape_shift %101#0, %101#1, %102#0, %102#1 : (index, index, index, index) -> !fir.shapeshift<2>
        %104 = fir.array_coor %100(%103) %97, %99 : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>, i64, i64) -> !fir.ref<f32>
        %105 = fir.call @_FortranAioInputReal32(%31, %104) fastmath<contract> : (!fir.ref<i8>, !fir.ref<f32>) -> i1
        fir.result %105 : i1
      } else {
        fir.result %false : i1
      }
      %93 = arith.addi %arg2, %c1 overflow<nsw> : index
      %94 = arith.select %92, %93, %arg2 : index
      fir.result %94, %92 : index, i1
    }
    %36 = fir.convert %35#0 : (index) -> i32
    fir.store %36 to %13 : !fir.ref<i32>
    %37 = fir.call @_FortranAioEndIoStatement(%31) fastmath<contract> : (!fir.ref<i8>) -> i32
    fir.store %37 to %16 : !fir.ref<i32>
    %38 = fir.load %16 : !fir.ref<i32>
    fir.select_case %38 : i32 [#fir.point, %c0_i32, ^bb1, #fir.interval, %c1_i32, %c9_i32, ^bb2, unit, ^bb3]
  ^bb1:  // pred: ^bb0
    %39 = fir.load %6 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %40 = fir.load %6 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %41 = fir.box_addr %39 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
    %42:3 = fir.box_dims %39, %c0 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %43:3 = fir.box_dims %39, %c1 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %44 = fir.box_addr %40 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
    %45:3 = fir.box_dims %40, %c0 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %46:3 = fir.box_dims %40, %c1 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %47 = fir.shape_shift %42#0, %42#1, %43#0, %43#1 : (index, index, index, index) -> !fir.shapeshift<2>
    %48 = fir.embox %41(%47) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>) -> !fir.box<!fir.array<?x?xf32>>
    %49 = fir.shape_shift %45#0, %45#1, %46#0, %46#1 : (index, index, index, index) -> !fir.shapeshift<2>
    %50 = fir.embox %44(%49) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>) -> !fir.box<!fir.array<?x?xf32>>
    %51 = fir.zero_bits !fir.heap<!fir.array<?x?xf32>>
    %52 = fir.shape %c0, %c0 : (index, index) -> !fir.shape<2>
    %53 = fir.embox %51(%52) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
    fir.store %53 to %0 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %54 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %55 = fir.convert %0 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>) -> !fir.ref<!fir.box<none>>
    %56 = fir.convert %48 : (!fir.box<!fir.array<?x?xf32>>) -> !fir.box<none>
    %57 = fir.convert %50 : (!fir.box<!fir.array<?x?xf32>>) -> !fir.box<none>
    %58 = fir.convert %54 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    fir.call @_FortranAMatmulReal4Real4(%55, %56, %57, %58, %c61_i32) fastmath<contract> : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %59 = fir.load %0 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %60:3 = fir.box_dims %59, %c0 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %61:3 = fir.box_dims %59, %c1 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %62 = fir.box_addr %59 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
    %63 = fir.shape_shift %60#0, %60#1, %61#0, %61#1 : (index, index, index, index) -> !fir.shapeshift<2>
    %64 = fir.declare %62(%63) {uniq_name = ".tmp.intrinsic_result"} : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>) -> !fir.heap<!fir.array<?x?xf32>>
    %65 = fir.embox %64(%63) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>) -> !fir.box<!fir.array<?x?xf32>>
    %66 = fir.undefined tuple<!fir.box<!fir.array<?x?xf32>>, i1>
    %67 = fir.insert_value %66, %true, [1 : index] : (tuple<!fir.box<!fir.array<?x?xf32>>, i1>, i1) -> tuple<!fir.box<!fir.array<?x?xf32>>, i1>
    %68 = fir.insert_value %67, %65, [0 : index] : (tuple<!fir.box<!fir.array<?x?xf32>>, i1>, !fir.box<!fir.array<?x?xf32>>) -> tuple<!fir.box<!fir.array<?x?xf32>>, i1>
    %69 = fir.shape_shift %60#0, %60#1, %61#0, %61#1 : (index, index, index, index) -> !fir.shapeshift<2>
    %70 = fir.embox %64(%69) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>) -> !fir.box<!fir.array<?x?xf32>>
    %71 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %c16 = arith.constant 16 : index
    %c61_i32_0 = arith.constant 61 : i32
    %72 = fir.convert %11 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>) -> !fir.ref<!fir.box<none>>
    %73 = fir.convert %70 : (!fir.box<!fir.array<?x?xf32>>) -> !fir.box<none>
    %74 = fir.convert %71 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    fir.call @_FortranAAssign(%72, %73, %74, %c61_i32_0) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %75 = fir.box_addr %65 : (!fir.box<!fir.array<?x?xf32>>) -> !fir.heap<!fir.array<?x?xf32>>
    fir.freemem %75 : !fir.heap<!fir.array<?x?xf32>>
    %76 = fir.load %11 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %77 = fir.box_addr %76 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
    %c0_1 = arith.constant 0 : index
    %78:3 = fir.box_dims %76, %c0_1 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %c1_2 = arith.constant 1 : index
    %79:3 = fir.box_dims %76, %c1_2 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>, index) -> (index, index, index)
    %80 = fir.shape_shift %78#0, %78#1, %79#0, %79#1 : (index, index, index, index) -> !fir.shapeshift<2>
    %81 = fir.array_coor %77(%80) %c1, %c1 : (!fir.heap<!fir.array<?x?xf32>>, !fir.shapeshift<2>, index, index) -> !fir.ref<f32>
    %82 = fir.load %81 : !fir.ref<f32>
    fir.store %82 to %17 : !fir.ref<f32>
    cf.br ^bb3
  ^bb2:  // pred: ^bb0
    fir.store %cst to %17 : !fir.ref<f32>
    cf.br ^bb3
  ^bb3:  // 3 preds: ^bb0, ^bb1, ^bb2
    %83 = fir.load %11 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %84 = fir.box_addr %83 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
    %85 = fir.convert %84 : (!fir.heap<!fir.array<?x?xf32>>) -> i64
    %86 = arith.cmpi ne, %85, %c0_i64 : i64
    fir.if %86 {
      %91 = fir.load %11 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
      %92 = fir.box_addr %91 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
      fir.freemem %92 : !fir.heap<!fir.array<?x?xf32>>
      %93 = fir.zero_bits !fir.heap<!fir.array<?x?xf32>>
      %94 = fir.shape %c0, %c0 : (index, index) -> !fir.shape<2>
      %95 = fir.embox %93(%94) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
      fir.store %95 to %11 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    }
    %87 = fir.load %6 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    %88 = fir.box_addr %87 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
    %89 = fir.convert %88 : (!fir.heap<!fir.array<?x?xf32>>) -> i64
    %90 = arith.cmpi ne, %89, %c0_i64 : i64
    fir.if %90 {
      %91 = fir.load %6 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
      %92 = fir.box_addr %91 : (!fir.box<!fir.heap<!fir.array<?x?xf32>>>) -> !fir.heap<!fir.array<?x?xf32>>
      fir.freemem %92 : !fir.heap<!fir.array<?x?xf32>>
      %93 = fir.zero_bits !fir.heap<!fir.array<?x?xf32>>
      %94 = fir.shape %c0, %c0 : (index, index) -> !fir.shape<2>
      %95 = fir.embox %93(%94) : (!fir.heap<!fir.array<?x?xf32>>, !fir.shape<2>) -> !fir.box<!fir.heap<!fir.array<?x?xf32>>>
      fir.store %95 to %6 : !fir.ref<!fir.box<!fir.heap<!fir.array<?x?xf32>>>>
    }
    return
  }
  func.func @_QQmain() attributes {fir.bindc_name = "ARRAYS"} {
    %c2 = arith.constant 2 : index
    %c73_i32 = arith.constant 73 : i32
    %c6_i32 = arith.constant 6 : i32
    %c3_i32 = arith.constant 3 : i32
    %c0 = arith.constant 0 : index
    %c10_i32 = arith.constant 10 : i32
    %0 = fir.dummy_scope : !fir.dscope
    %1 = fir.address_of(@_QFEv) : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %2 = fir.declare %1 {fortran_attrs = #fir.var_attrs<allocatable>, uniq_name = "_QFEv"} : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>) -> !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %3 = fir.convert %c10_i32 : (i32) -> index
    %4 = arith.cmpi sgt, %3, %c0 : index
    %5 = arith.select %4, %3, %c0 : index
    %6 = fir.allocmem !fir.array<?xi32>, %5 {fir.must_be_heap = true, uniq_name = "_QFEv.alloc"}
    %7 = fir.shape %5 : (index) -> !fir.shape<1>
    %8 = fir.embox %6(%7) : (!fir.heap<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xi32>>>
    fir.store %8 to %2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %9 = fir.alloca i32
    fir.store %c3_i32 to %9 : !fir.ref<i32>
    %10 = fir.embox %9 : (!fir.ref<i32>) -> !fir.box<i32>
    %11 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %c16 = arith.constant 16 : index
    %c72_i32 = arith.constant 72 : i32
    %12 = fir.convert %2 : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>) -> !fir.ref<!fir.box<none>>
    %13 = fir.convert %10 : (!fir.box<i32>) -> !fir.box<none>
    %14 = fir.convert %11 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    fir.call @_FortranAAssign(%12, %13, %14, %c72_i32) : (!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) -> ()
    %15 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %16 = fir.convert %15 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    %17 = fir.call @_FortranAioBeginExternalListOutput(%c6_i32, %16, %c73_i32) fastmath<contract> : (i32, !fir.ref<i8>, i32) -> !fir.ref<i8>
    %18 = fir.load %2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %19 = fir.box_addr %18 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %c0_0 = arith.constant 0 : index
    %20:3 = fir.box_dims %18, %c0_0 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %21 = fir.shape_shift %20#0, %20#1 : (index, index) -> !fir.shapeshift<1>
    %22 = fir.array_coor %19(%21) %c2 : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>, index) -> !fir.ref<i32>
    %23 = fir.load %22 : !fir.ref<i32>
    %24 = fir.call @_FortranAioOutputInteger32(%17, %23) fastmath<contract> : (!fir.ref<i8>, i32) -> i1
    %25 = fir.load %2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %26 = fir.box_addr %25 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    %27:3 = fir.box_dims %25, %c0 : (!fir.box<!fir.heap<!fir.array<?xi32>>>, index) -> (index, index, index)
    %28 = fir.shape_shift %27#0, %27#1 : (index, index) -> !fir.shapeshift<1>
    %29 = fir.embox %26(%28) : (!fir.heap<!fir.array<?xi32>>, !fir.shapeshift<1>) -> !fir.box<!fir.array<?xi32>>
    %30 = fir.absent !fir.box<i1>
    %31 = fir.address_of(@_QQclX2F7374616E6461726420696E70757400) : !fir.ref<!fir.char<1,16>>
    %32 = fir.convert %29 : (!fir.box<!fir.array<?xi32>>) -> !fir.box<none>
    %33 = fir.convert %31 : (!fir.ref<!fir.char<1,16>>) -> !fir.ref<i8>
    %34 = fir.convert %c0 : (index) -> i32
    %35 = fir.convert %30 : (!fir.box<i1>) -> !fir.box<none>
    %36 = fir.call @_FortranASumInteger4(%32, %33, %c73_i32, %34, %35) fastmath<contract> : (!fir.box<none>, !fir.ref<i8>, i32, i32, !fir.box<none>) -> i32
    %37 = fir.call @_FortranAioOutputInteger32(%17, %36) fastmath<contract> : (!fir.ref<i8>, i32) -> i1
    %38 = fir.call @_FortranAioEndIoStatement(%17) fastmath<contract> : (!fir.ref<i8>) -> i32
    %39 = fir.load %2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    %40 = fir.box_addr %39 : (!fir.box<!fir.heap<!fir.array<?xi32>>>) -> !fir.heap<!fir.array<?xi32>>
    fir.freemem %40 : !fir.heap<!fir.array<?xi32>>
    %41 = fir.zero_bits !fir.heap<!fir.array<?xi32>>
    %42 = fir.shape %c0 : (index) -> !fir.shape<1>
    %43 = fir.embox %41(%42) : (!fir.heap<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xi32>>>
    fir.store %43 to %2 : !fir.ref<!fir.box<!fir.heap<!fir.array<?xi32>>>>
    return
  }
  fir.global linkonce @_QQclX2F7374616E6461726420696E70757400 constant : !fir.char<1,16> {
    %0 = fir.string_lit "/standard input\00"(16) : !fir.char<1,16>
    fir.has_value %0 : !fir.char<1,16>
  }
  func.func private @_FortranAStopStatement(i32, i1, i1) attributes {fir.runtime}
  func.func private @_FortranAioBeginExternalListInput(i32, !fir.ref<i8>, i32) -> !fir.ref<i8> attributes {fir.io, fir.runtime}
  func.func private @_FortranAioEnableHandlers(!fir.ref<i8>, i1, i1, i1, i1, i1) attributes {fir.io, fir.runtime}
  func.func private @_FortranAioInputReal32(!fir.ref<i8>, !fir.ref<f32>) -> i1 attributes {fir.io, fir.runtime}
  func.func private @_FortranAioEndIoStatement(!fir.ref<i8>) -> i32 attributes {fir.io, fir.runtime}
  fir.global internal @_QFEv : !fir.box<!fir.heap<!fir.array<?xi32>>> {
    %c0 = arith.constant 0 : index
    %0 = fir.zero_bits !fir.heap<!fir.array<?xi32>>
    %1 = fir.shape %c0 : (index) -> !fir.shape<1>
    %2 = fir.embox %0(%1) : (!fir.heap<!fir.array<?xi32>>, !fir.shape<1>) -> !fir.box<!fir.heap<!fir.array<?xi32>>>
    fir.has_value %2 : !fir.box<!fir.heap<!fir.array<?xi32>>>
  }
  func.func private @_FortranAioBeginExternalListOutput(i32, !fir.ref<i8>, i32) -> !fir.ref<i8> attributes {fir.io, fir.runtime}
  func.func private @_FortranAioOutputInteger32(!fir.ref<i8>, i32) -> i1 attributes {fir.io, fir.runtime}
  func.func private @_FortranAProgramStart(i32, !llvm.ptr, !llvm.ptr, !llvm.ptr)
  func.func private @_FortranAProgramEndStatement()
  func.func @main(%arg0: i32, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %c0_i32 = arith.constant 0 : i32
    %0 = fir.zero_bits !fir.ref<tuple<i32, !fir.ref<!fir.array<0xtuple<!fir.ref<i8>, !fir.ref<i8>>>>>>
    fir.call @_FortranAProgramStart(%arg0, %arg1, %arg2, %0) fastmath<contract> : (i32, !llvm.ptr, !llvm.ptr, !fir.ref<tuple<i32, !fir.ref<!fir.array<0xtuple<!fir.ref<i8>, !fir.ref<i8>>>>>>) -> ()
    fir.call @_QQmain() fastmath<contract> : () -> ()
    fir.call @_FortranAProgramEndStatement() fastmath<contract> : () -> ()
    return %c0_i32 : i32
  }
  func.func private @_FortranASumInteger4(!fir.box<none>, !fir.ref<i8>, i32, i32, !fir.box<none>) -> i32 attributes {fir.runtime}
  func.func private @_FortranAMatmulReal4Real4(!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.box<none>, !fir.ref<i8>, i32) attributes {fir.runtime}
  func.func private @_FortranAAssign(!fir.ref<!fir.box<none>>, !fir.box<none>, !fir.ref<i8>, i32) attributes {fir.runtime}
}
