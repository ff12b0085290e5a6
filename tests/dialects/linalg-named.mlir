// RUN: %roundtrip %s

// Every named op, with a different size for each loop, and inputs narrower than the output so that
// the order and the signedness of the casts show.

func.func @matmul(%a: memref<5x4xi8>, %b: memref<4x3xi8>, %out: memref<5x3xi32>) {
  linalg.matmul
    ins(%a, %b : memref<5x4xi8>, memref<4x3xi8>) outs(%out : memref<5x3xi32>)
  return
}

func.func @batch_matmul(%a: memref<2x5x4xi8>, %b: memref<2x4x3xi8>, %out: memref<2x5x3xi32>) {
  linalg.batch_matmul
    ins(%a, %b : memref<2x5x4xi8>, memref<2x4x3xi8>) outs(%out : memref<2x5x3xi32>)
  return
}

func.func @batch_reduce_matmul(%a: memref<2x5x4xi8>, %b: memref<2x4x3xi8>, %out: memref<5x3xi32>) {
  linalg.batch_reduce_matmul
    ins(%a, %b : memref<2x5x4xi8>, memref<2x4x3xi8>) outs(%out : memref<5x3xi32>)
  return
}

func.func @dot(%a: memref<4xi8>, %b: memref<4xi8>, %out: memref<i32>) {
  linalg.dot
    ins(%a, %b : memref<4xi8>, memref<4xi8>) outs(%out : memref<i32>)
  return
}

func.func @matvec(%a: memref<5x4xi8>, %b: memref<4xi8>, %out: memref<5xi32>) {
  linalg.matvec
    ins(%a, %b : memref<5x4xi8>, memref<4xi8>) outs(%out : memref<5xi32>)
  return
}

func.func @vecmat(%a: memref<4xi8>, %b: memref<4x3xi8>, %out: memref<3xi32>) {
  linalg.vecmat
    ins(%a, %b : memref<4xi8>, memref<4x3xi8>) outs(%out : memref<3xi32>)
  return
}

func.func @batch_matvec(%a: memref<2x5x4xi8>, %b: memref<2x4xi8>, %out: memref<2x5xi32>) {
  linalg.batch_matvec
    ins(%a, %b : memref<2x5x4xi8>, memref<2x4xi8>) outs(%out : memref<2x5xi32>)
  return
}

func.func @batch_vecmat(%a: memref<2x4xi8>, %b: memref<2x4x3xi8>, %out: memref<2x3xi32>) {
  linalg.batch_vecmat
    ins(%a, %b : memref<2x4xi8>, memref<2x4x3xi8>) outs(%out : memref<2x3xi32>)
  return
}

func.func @mmt4d(%a: memref<5x4x12x14xi8>, %b: memref<3x4x13x14xi8>, %out: memref<5x3x12x13xi32>) {
  linalg.mmt4d
    ins(%a, %b : memref<5x4x12x14xi8>, memref<3x4x13x14xi8>) outs(%out : memref<5x3x12x13xi32>)
  return
}

func.func @batch_mmt4d(%a: memref<2x5x4x12x14xi8>, %b: memref<2x3x4x13x14xi8>, %out: memref<2x5x3x12x13xi32>) {
  linalg.batch_mmt4d
    ins(%a, %b : memref<2x5x4x12x14xi8>, memref<2x3x4x13x14xi8>) outs(%out : memref<2x5x3x12x13xi32>)
  return
}

func.func @quantized_matmul(%a: memref<5x4xi8>, %b: memref<4x3xi8>, %c: i16, %d: i16, %out: memref<5x3xi32>) {
  linalg.quantized_matmul
    ins(%a, %b, %c, %d : memref<5x4xi8>, memref<4x3xi8>, i16, i16) outs(%out : memref<5x3xi32>)
  return
}

func.func @quantized_batch_matmul(%a: memref<2x5x4xi8>, %b: memref<2x4x3xi8>, %c: i16, %d: i16, %out: memref<2x5x3xi32>) {
  linalg.quantized_batch_matmul
    ins(%a, %b, %c, %d : memref<2x5x4xi8>, memref<2x4x3xi8>, i16, i16) outs(%out : memref<2x5x3xi32>)
  return
}

func.func @conv_1d(%a: memref<9xi8>, %b: memref<2xi8>, %out: memref<8xi32>) {
  linalg.conv_1d
    ins(%a, %b : memref<9xi8>, memref<2xi8>) outs(%out : memref<8xi32>)
  return
}

func.func @conv_2d(%a: memref<9x9xi8>, %b: memref<2x2xi8>, %out: memref<8x8xi32>) {
  linalg.conv_2d
    ins(%a, %b : memref<9x9xi8>, memref<2x2xi8>) outs(%out : memref<8x8xi32>)
  return
}

func.func @conv_3d(%a: memref<9x9x9xi8>, %b: memref<2x2x2xi8>, %out: memref<8x8x8xi32>) {
  linalg.conv_3d
    ins(%a, %b : memref<9x9x9xi8>, memref<2x2x2xi8>) outs(%out : memref<8x8x8xi32>)
  return
}

func.func @conv_1d_ncw_fcw(%a: memref<3x6x9xi8>, %b: memref<7x6x2xi8>, %out: memref<3x7x8xi32>) {
  linalg.conv_1d_ncw_fcw
    ins(%a, %b : memref<3x6x9xi8>, memref<7x6x2xi8>) outs(%out : memref<3x7x8xi32>)
  return
}

func.func @conv_1d_nwc_wcf(%a: memref<3x9x6xi8>, %b: memref<2x6x7xi8>, %out: memref<3x8x7xi32>) {
  linalg.conv_1d_nwc_wcf
    ins(%a, %b : memref<3x9x6xi8>, memref<2x6x7xi8>) outs(%out : memref<3x8x7xi32>)
  return
}

func.func @conv_2d_nchw_fchw(%a: memref<3x6x9x9xi8>, %b: memref<7x6x2x2xi8>, %out: memref<3x7x8x8xi32>) {
  linalg.conv_2d_nchw_fchw
    ins(%a, %b : memref<3x6x9x9xi8>, memref<7x6x2x2xi8>) outs(%out : memref<3x7x8x8xi32>)
  return
}

func.func @conv_2d_ngchw_fgchw(%a: memref<3x11x6x9x9xi8>, %b: memref<7x11x6x2x2xi8>, %out: memref<3x11x7x8x8xi32>) {
  linalg.conv_2d_ngchw_fgchw
    ins(%a, %b : memref<3x11x6x9x9xi8>, memref<7x11x6x2x2xi8>) outs(%out : memref<3x11x7x8x8xi32>)
  return
}

func.func @conv_2d_ngchw_gfchw(%a: memref<3x11x6x9x9xi8>, %b: memref<11x7x6x2x2xi8>, %out: memref<3x11x7x8x8xi32>) {
  linalg.conv_2d_ngchw_gfchw
    ins(%a, %b : memref<3x11x6x9x9xi8>, memref<11x7x6x2x2xi8>) outs(%out : memref<3x11x7x8x8xi32>)
  return
}

func.func @conv_2d_nhwc_fhwc(%a: memref<3x9x9x6xi8>, %b: memref<7x2x2x6xi8>, %out: memref<3x8x8x7xi32>) {
  linalg.conv_2d_nhwc_fhwc
    ins(%a, %b : memref<3x9x9x6xi8>, memref<7x2x2x6xi8>) outs(%out : memref<3x8x8x7xi32>)
  return
}

func.func @conv_2d_nhwc_hwcf(%a: memref<3x9x9x6xi8>, %b: memref<2x2x6x7xi8>, %out: memref<3x8x8x7xi32>) {
  linalg.conv_2d_nhwc_hwcf
    ins(%a, %b : memref<3x9x9x6xi8>, memref<2x2x6x7xi8>) outs(%out : memref<3x8x8x7xi32>)
  return
}

func.func @conv_2d_nhwgc_gfhwc(%a: memref<3x9x9x11x6xi8>, %b: memref<11x7x2x2x6xi8>, %out: memref<3x8x8x11x7xi32>) {
  linalg.conv_2d_nhwgc_gfhwc
    ins(%a, %b : memref<3x9x9x11x6xi8>, memref<11x7x2x2x6xi8>) outs(%out : memref<3x8x8x11x7xi32>)
  return
}

func.func @conv_3d_ncdhw_fcdhw(%a: memref<3x6x9x9x9xi8>, %b: memref<7x6x2x2x2xi8>, %out: memref<3x7x8x8x8xi32>) {
  linalg.conv_3d_ncdhw_fcdhw
    ins(%a, %b : memref<3x6x9x9x9xi8>, memref<7x6x2x2x2xi8>) outs(%out : memref<3x7x8x8x8xi32>)
  return
}

func.func @conv_3d_ndhwc_dhwcf(%a: memref<3x9x9x9x6xi8>, %b: memref<2x2x2x6x7xi8>, %out: memref<3x8x8x8x7xi32>) {
  linalg.conv_3d_ndhwc_dhwcf
    ins(%a, %b : memref<3x9x9x9x6xi8>, memref<2x2x2x6x7xi8>) outs(%out : memref<3x8x8x8x7xi32>)
  return
}

func.func @depthwise_conv_1d_ncw_cw(%a: memref<3x6x9xi8>, %b: memref<6x2xi8>, %out: memref<3x6x8xi32>) {
  linalg.depthwise_conv_1d_ncw_cw
    ins(%a, %b : memref<3x6x9xi8>, memref<6x2xi8>) outs(%out : memref<3x6x8xi32>)
  return
}

func.func @depthwise_conv_1d_nwc_wc(%a: memref<3x9x6xi8>, %b: memref<2x6xi8>, %out: memref<3x8x6xi32>) {
  linalg.depthwise_conv_1d_nwc_wc
    ins(%a, %b : memref<3x9x6xi8>, memref<2x6xi8>) outs(%out : memref<3x8x6xi32>)
  return
}

func.func @depthwise_conv_1d_nwc_wcm(%a: memref<3x9x6xi8>, %b: memref<2x6x5xi8>, %out: memref<3x8x6x5xi32>) {
  linalg.depthwise_conv_1d_nwc_wcm
    ins(%a, %b : memref<3x9x6xi8>, memref<2x6x5xi8>) outs(%out : memref<3x8x6x5xi32>)
  return
}

func.func @depthwise_conv_2d_nchw_chw(%a: memref<3x6x9x9xi8>, %b: memref<6x2x2xi8>, %out: memref<3x6x8x8xi32>) {
  linalg.depthwise_conv_2d_nchw_chw
    ins(%a, %b : memref<3x6x9x9xi8>, memref<6x2x2xi8>) outs(%out : memref<3x6x8x8xi32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwc(%a: memref<3x9x9x6xi8>, %b: memref<2x2x6xi8>, %out: memref<3x8x8x6xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc
    ins(%a, %b : memref<3x9x9x6xi8>, memref<2x2x6xi8>) outs(%out : memref<3x8x8x6xi32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm(%a: memref<3x9x9x6xi8>, %b: memref<2x2x6x5xi8>, %out: memref<3x8x8x6x5xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwcm
    ins(%a, %b : memref<3x9x9x6xi8>, memref<2x2x6x5xi8>) outs(%out : memref<3x8x8x6x5xi32>)
  return
}

func.func @depthwise_conv_3d_ncdhw_cdhw(%a: memref<3x6x9x9x9xi8>, %b: memref<6x2x2x2xi8>, %out: memref<3x6x8x8x8xi32>) {
  linalg.depthwise_conv_3d_ncdhw_cdhw
    ins(%a, %b : memref<3x6x9x9x9xi8>, memref<6x2x2x2xi8>) outs(%out : memref<3x6x8x8x8xi32>)
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwc(%a: memref<3x9x9x9x6xi8>, %b: memref<2x2x2x6xi8>, %out: memref<3x8x8x8x6xi32>) {
  linalg.depthwise_conv_3d_ndhwc_dhwc
    ins(%a, %b : memref<3x9x9x9x6xi8>, memref<2x2x2x6xi8>) outs(%out : memref<3x8x8x8x6xi32>)
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwcm(%a: memref<3x9x9x9x6xi8>, %b: memref<2x2x2x6x5xi8>, %out: memref<3x8x8x8x6x5xi32>) {
  linalg.depthwise_conv_3d_ndhwc_dhwcm
    ins(%a, %b : memref<3x9x9x9x6xi8>, memref<2x2x2x6x5xi8>) outs(%out : memref<3x8x8x8x6x5xi32>)
  return
}

func.func @conv_2d_nchw_fchw_q(%a: memref<3x6x9x9xi8>, %b: memref<7x6x2x2xi8>, %c: i16, %d: i16, %out: memref<3x7x8x8xi32>) {
  linalg.conv_2d_nchw_fchw_q
    ins(%a, %b, %c, %d : memref<3x6x9x9xi8>, memref<7x6x2x2xi8>, i16, i16) outs(%out : memref<3x7x8x8xi32>)
  return
}

func.func @conv_2d_ngchw_gfchw_q(%a: memref<3x11x6x9x9xi8>, %b: memref<11x7x6x2x2xi8>, %c: i16, %d: i16, %out: memref<3x11x7x8x8xi32>) {
  linalg.conv_2d_ngchw_gfchw_q
    ins(%a, %b, %c, %d : memref<3x11x6x9x9xi8>, memref<11x7x6x2x2xi8>, i16, i16) outs(%out : memref<3x11x7x8x8xi32>)
  return
}

func.func @conv_2d_nhwc_fhwc_q(%a: memref<3x9x9x6xi8>, %b: memref<7x2x2x6xi8>, %c: i16, %d: i16, %out: memref<3x8x8x7xi32>) {
  linalg.conv_2d_nhwc_fhwc_q
    ins(%a, %b, %c, %d : memref<3x9x9x6xi8>, memref<7x2x2x6xi8>, i16, i16) outs(%out : memref<3x8x8x7xi32>)
  return
}

func.func @conv_2d_nhwc_hwcf_q(%a: memref<3x9x9x6xi8>, %b: memref<2x2x6x7xi8>, %c: i16, %d: i16, %out: memref<3x8x8x7xi32>) {
  linalg.conv_2d_nhwc_hwcf_q
    ins(%a, %b, %c, %d : memref<3x9x9x6xi8>, memref<2x2x6x7xi8>, i16, i16) outs(%out : memref<3x8x8x7xi32>)
  return
}

func.func @conv_2d_nhwgc_gfhwc_q(%a: memref<3x9x9x11x6xi8>, %b: memref<11x7x2x2x6xi8>, %c: i16, %d: i16, %out: memref<3x8x8x11x7xi32>) {
  linalg.conv_2d_nhwgc_gfhwc_q
    ins(%a, %b, %c, %d : memref<3x9x9x11x6xi8>, memref<11x7x2x2x6xi8>, i16, i16) outs(%out : memref<3x8x8x11x7xi32>)
  return
}

func.func @conv_3d_ndhwc_dhwcf_q(%a: memref<3x9x9x9x6xi8>, %b: memref<2x2x2x6x7xi8>, %c: i16, %d: i16, %out: memref<3x8x8x8x7xi32>) {
  linalg.conv_3d_ndhwc_dhwcf_q
    ins(%a, %b, %c, %d : memref<3x9x9x9x6xi8>, memref<2x2x2x6x7xi8>, i16, i16) outs(%out : memref<3x8x8x8x7xi32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwc_q(%a: memref<3x9x9x6xi8>, %b: memref<2x2x6xi8>, %c: i16, %d: i16, %out: memref<3x8x8x6xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwc_q
    ins(%a, %b, %c, %d : memref<3x9x9x6xi8>, memref<2x2x6xi8>, i16, i16) outs(%out : memref<3x8x8x6xi32>)
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: memref<3x9x9x6xi8>, %b: memref<2x2x6x5xi8>, %c: i16, %d: i16, %out: memref<3x8x8x6x5xi32>) {
  linalg.depthwise_conv_2d_nhwc_hwcm_q
    ins(%a, %b, %c, %d : memref<3x9x9x6xi8>, memref<2x2x6x5xi8>, i16, i16) outs(%out : memref<3x8x8x6x5xi32>)
  return
}

func.func @pooling_ncw_sum(%a: memref<3x6x9xi8>, %b: memref<2xi8>, %out: memref<3x6x8xi32>) {
  linalg.pooling_ncw_sum
    ins(%a, %b : memref<3x6x9xi8>, memref<2xi8>) outs(%out : memref<3x6x8xi32>)
  return
}

func.func @pooling_ncw_max(%a: memref<3x6x9xi8>, %b: memref<2xi8>, %out: memref<3x6x8xi32>) {
  linalg.pooling_ncw_max
    ins(%a, %b : memref<3x6x9xi8>, memref<2xi8>) outs(%out : memref<3x6x8xi32>)
  return
}

func.func @pooling_nwc_sum(%a: memref<3x9x6xi8>, %b: memref<2xi8>, %out: memref<3x8x6xi32>) {
  linalg.pooling_nwc_sum
    ins(%a, %b : memref<3x9x6xi8>, memref<2xi8>) outs(%out : memref<3x8x6xi32>)
  return
}

func.func @pooling_nwc_max(%a: memref<3x9x6xi8>, %b: memref<2xi8>, %out: memref<3x8x6xi32>) {
  linalg.pooling_nwc_max
    ins(%a, %b : memref<3x9x6xi8>, memref<2xi8>) outs(%out : memref<3x8x6xi32>)
  return
}

func.func @pooling_nwc_min(%a: memref<3x9x6xi8>, %b: memref<2xi8>, %out: memref<3x8x6xi32>) {
  linalg.pooling_nwc_min
    ins(%a, %b : memref<3x9x6xi8>, memref<2xi8>) outs(%out : memref<3x8x6xi32>)
  return
}

func.func @pooling_nwc_max_unsigned(%a: memref<3x9x6xi8>, %b: memref<2xi8>, %out: memref<3x8x6xi32>) {
  linalg.pooling_nwc_max_unsigned
    ins(%a, %b : memref<3x9x6xi8>, memref<2xi8>) outs(%out : memref<3x8x6xi32>)
  return
}

func.func @pooling_nwc_min_unsigned(%a: memref<3x9x6xi8>, %b: memref<2xi8>, %out: memref<3x8x6xi32>) {
  linalg.pooling_nwc_min_unsigned
    ins(%a, %b : memref<3x9x6xi8>, memref<2xi8>) outs(%out : memref<3x8x6xi32>)
  return
}

func.func @pooling_nchw_sum(%a: memref<3x6x9x9xi8>, %b: memref<2x2xi8>, %out: memref<3x6x8x8xi32>) {
  linalg.pooling_nchw_sum
    ins(%a, %b : memref<3x6x9x9xi8>, memref<2x2xi8>) outs(%out : memref<3x6x8x8xi32>)
  return
}

func.func @pooling_nchw_max(%a: memref<3x6x9x9xi8>, %b: memref<2x2xi8>, %out: memref<3x6x8x8xi32>) {
  linalg.pooling_nchw_max
    ins(%a, %b : memref<3x6x9x9xi8>, memref<2x2xi8>) outs(%out : memref<3x6x8x8xi32>)
  return
}

func.func @pooling_nhwc_sum(%a: memref<3x9x9x6xi8>, %b: memref<2x2xi8>, %out: memref<3x8x8x6xi32>) {
  linalg.pooling_nhwc_sum
    ins(%a, %b : memref<3x9x9x6xi8>, memref<2x2xi8>) outs(%out : memref<3x8x8x6xi32>)
  return
}

func.func @pooling_nhwc_max(%a: memref<3x9x9x6xi8>, %b: memref<2x2xi8>, %out: memref<3x8x8x6xi32>) {
  linalg.pooling_nhwc_max
    ins(%a, %b : memref<3x9x9x6xi8>, memref<2x2xi8>) outs(%out : memref<3x8x8x6xi32>)
  return
}

func.func @pooling_nhwc_min(%a: memref<3x9x9x6xi8>, %b: memref<2x2xi8>, %out: memref<3x8x8x6xi32>) {
  linalg.pooling_nhwc_min
    ins(%a, %b : memref<3x9x9x6xi8>, memref<2x2xi8>) outs(%out : memref<3x8x8x6xi32>)
  return
}

func.func @pooling_nhwc_max_unsigned(%a: memref<3x9x9x6xi8>, %b: memref<2x2xi8>, %out: memref<3x8x8x6xi32>) {
  linalg.pooling_nhwc_max_unsigned
    ins(%a, %b : memref<3x9x9x6xi8>, memref<2x2xi8>) outs(%out : memref<3x8x8x6xi32>)
  return
}

func.func @pooling_nhwc_min_unsigned(%a: memref<3x9x9x6xi8>, %b: memref<2x2xi8>, %out: memref<3x8x8x6xi32>) {
  linalg.pooling_nhwc_min_unsigned
    ins(%a, %b : memref<3x9x9x6xi8>, memref<2x2xi8>) outs(%out : memref<3x8x8x6xi32>)
  return
}

func.func @pooling_ndhwc_sum(%a: memref<3x9x9x9x6xi8>, %b: memref<2x2x2xi8>, %out: memref<3x8x8x8x6xi32>) {
  linalg.pooling_ndhwc_sum
    ins(%a, %b : memref<3x9x9x9x6xi8>, memref<2x2x2xi8>) outs(%out : memref<3x8x8x8x6xi32>)
  return
}

func.func @pooling_ndhwc_max(%a: memref<3x9x9x9x6xi8>, %b: memref<2x2x2xi8>, %out: memref<3x8x8x8x6xi32>) {
  linalg.pooling_ndhwc_max
    ins(%a, %b : memref<3x9x9x9x6xi8>, memref<2x2x2xi8>) outs(%out : memref<3x8x8x8x6xi32>)
  return
}

func.func @pooling_ndhwc_min(%a: memref<3x9x9x9x6xi8>, %b: memref<2x2x2xi8>, %out: memref<3x8x8x8x6xi32>) {
  linalg.pooling_ndhwc_min
    ins(%a, %b : memref<3x9x9x9x6xi8>, memref<2x2x2xi8>) outs(%out : memref<3x8x8x8x6xi32>)
  return
}

func.func @unary(%f: memref<4x?xf16>) {
  linalg.abs ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.ceil ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.erf ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.exp ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.floor ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.log ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.negf ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.reciprocal ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.round ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.rsqrt ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.sqrt ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.square ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.tanh ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<abs> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<ceil> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<erf> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<floor> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<log> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<negf> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<reciprocal> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<round> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<rsqrt> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<sqrt> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<square> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(%f : memref<4x?xf16>) outs(%f : memref<4x?xf16>)
  return
}

func.func @binary(%f: memref<4x?xf32>, %i: memref<4x?xi32>, %b: memref<4x?xi1>, %c: memref<4x?xcomplex<f32>>) {
  linalg.add ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.sub ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.mul ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.div ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.max ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.min ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.powf ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.add ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.sub ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.mul ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.div ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.div_unsigned ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.max ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.min ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.add ins(%b, %b : memref<4x?xi1>, memref<4x?xi1>) outs(%b : memref<4x?xi1>)
  linalg.mul ins(%b, %b : memref<4x?xi1>, memref<4x?xi1>) outs(%b : memref<4x?xi1>)
  linalg.max ins(%b, %b : memref<4x?xi1>, memref<4x?xi1>) outs(%b : memref<4x?xi1>)
  linalg.min ins(%b, %b : memref<4x?xi1>, memref<4x?xi1>) outs(%b : memref<4x?xi1>)
  linalg.add ins(%c, %c : memref<4x?xcomplex<f32>>, memref<4x?xcomplex<f32>>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.sub ins(%c, %c : memref<4x?xcomplex<f32>>, memref<4x?xcomplex<f32>>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.mul ins(%c, %c : memref<4x?xcomplex<f32>>, memref<4x?xcomplex<f32>>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.div ins(%c, %c : memref<4x?xcomplex<f32>>, memref<4x?xcomplex<f32>>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.elementwise kind=#linalg.elementwise_kind<div> ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<div> ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.elementwise kind=#linalg.elementwise_kind<min_signed> ins(%f, %f : memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<min_signed> ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.elementwise kind=#linalg.elementwise_kind<max_unsigned> ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.elementwise kind=#linalg.elementwise_kind<min_unsigned> ins(%i, %i : memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.select ins(%b, %f, %f : memref<4x?xi1>, memref<4x?xf32>, memref<4x?xf32>) outs(%f : memref<4x?xf32>)
  linalg.select ins(%b, %c, %c : memref<4x?xi1>, memref<4x?xcomplex<f32>>, memref<4x?xcomplex<f32>>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.select ins(%b, %b, %b : memref<4x?xi1>, memref<4x?xi1>, memref<4x?xi1>) outs(%b : memref<4x?xi1>)
  linalg.elementwise kind=#linalg.elementwise_kind<select> ins(%b, %i, %i : memref<4x?xi1>, memref<4x?xi32>, memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  return
}

func.func @casts(%b: memref<4x?xi1>, %i: memref<4x?xi32>, %x: memref<4x?xindex>, %h: memref<4x?xf16>, %f: memref<4x?xf32>, %c: memref<4x?xcomplex<f32>>, %z: memref<4x?xcomplex<f64>>) {
  linalg.copy ins(%i : memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.copy ins(%b : memref<4x?xi1>) outs(%i : memref<4x?xi32>)
  linalg.copy ins(%i : memref<4x?xi32>) outs(%b : memref<4x?xi1>)
  linalg.copy ins(%x : memref<4x?xindex>) outs(%i : memref<4x?xi32>)
  linalg.copy ins(%i : memref<4x?xi32>) outs(%f : memref<4x?xf32>)
  linalg.copy ins(%f : memref<4x?xf32>) outs(%i : memref<4x?xi32>)
  linalg.copy ins(%h : memref<4x?xf16>) outs(%f : memref<4x?xf32>)
  linalg.copy ins(%f : memref<4x?xf32>) outs(%h : memref<4x?xf16>)
  linalg.copy ins(%f : memref<4x?xf32>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.copy ins(%h : memref<4x?xf16>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.copy ins(%f : memref<4x?xf32>) outs(%z : memref<4x?xcomplex<f64>>)
  linalg.copy ins(%i : memref<4x?xi32>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.copy ins(%c : memref<4x?xcomplex<f32>>) outs(%z : memref<4x?xcomplex<f64>>)
  linalg.copy ins(%z : memref<4x?xcomplex<f64>>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i : memref<4x?xi32>) outs(%i : memref<4x?xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%b : memref<4x?xi1>) outs(%i : memref<4x?xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i : memref<4x?xi32>) outs(%b : memref<4x?xi1>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%x : memref<4x?xindex>) outs(%i : memref<4x?xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i : memref<4x?xi32>) outs(%f : memref<4x?xf32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%f : memref<4x?xf32>) outs(%i : memref<4x?xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%h : memref<4x?xf16>) outs(%f : memref<4x?xf32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%f : memref<4x?xf32>) outs(%h : memref<4x?xf16>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%f : memref<4x?xf32>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%h : memref<4x?xf16>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%f : memref<4x?xf32>) outs(%z : memref<4x?xcomplex<f64>>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i : memref<4x?xi32>) outs(%c : memref<4x?xcomplex<f32>>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%c : memref<4x?xcomplex<f32>>) outs(%z : memref<4x?xcomplex<f64>>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%z : memref<4x?xcomplex<f64>>) outs(%c : memref<4x?xcomplex<f32>>)
  return
}

func.func @unsigned_matmul(%a: memref<2x3xi8>, %b: memref<3x4xi8>, %out: memref<2x4xf32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %b : memref<2x3xi8>, memref<3x4xi8>) outs(%out : memref<2x4xf32>)
  return
}

func.func @unsigned_batch(%a: memref<5x2x3xi8>, %b: memref<5x3x4xi8>, %out: memref<5x2x4xi32>) {
  linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %b : memref<5x2x3xi8>, memref<5x3x4xi8>) outs(%out : memref<5x2x4xi32>)
  return
}

func.func @unsigned_batch_reduce(%a: memref<5x2x3xi8>, %b: memref<5x3x4xi8>, %out: memref<2x4xi32>) {
  linalg.batch_reduce_matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %b : memref<5x2x3xi8>, memref<5x3x4xi8>) outs(%out : memref<2x4xi32>)
  return
}

func.func @random(%a: f64, %b: f64, %c: i32, %out: memref<2x4xf32>) {
  linalg.fill_rng_2d
    ins(%a, %b, %c : f64, f64, i32) outs(%out : memref<2x4xf32>)
  return
}
