// Tells which way a stroke runs in a 24x24 image: across, down, falling or rising. Four line
// detectors, a ReLU, two poolings and a dense layer, with weights that are set by hand.
#each = affine_map<(n, y, x, c) -> (n, y, x, c)>
#channel = affine_map<(n, y, x, c) -> (c)>

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @classify(%image: tensor<1x24x24x1xf32>) -> tensor<1x4xf32> attributes {llvm.emit_c_interface} {
    %zero = arith.constant 0.0 : f32
    %filters = arith.constant dense<[
      [[[-1.0, -1.0,  2.0, -1.0]], [[-1.0,  2.0, -1.0, -1.0]], [[-1.0, -1.0, -1.0,  2.0]]],
      [[[ 2.0, -1.0, -1.0, -1.0]], [[ 2.0,  2.0,  2.0,  2.0]], [[ 2.0, -1.0, -1.0, -1.0]]],
      [[[-1.0, -1.0, -1.0,  2.0]], [[-1.0,  2.0, -1.0, -1.0]], [[-1.0, -1.0,  2.0, -1.0]]]
    ]> : tensor<3x3x1x4xf32>
    %bias = arith.constant dense<[-1.5, -1.5, -1.25, -1.25]> : tensor<4xf32>
    %weights = arith.constant dense<[
      [ 0.3, -0.1, -0.1, -0.1],
      [-0.1,  0.3, -0.1, -0.1],
      [-0.1, -0.1,  0.2, -0.1],
      [-0.1, -0.1, -0.1,  0.2]
    ]> : tensor<4x4xf32>

    %padded = tensor.pad %image low[0, 1, 1, 0] high[0, 1, 1, 0] {
    ^bb0(%n: index, %y: index, %x: index, %c: index):
      tensor.yield %zero : f32
    } : tensor<1x24x24x1xf32> to tensor<1x26x26x1xf32>

    %maps = tensor.empty() : tensor<1x24x24x4xf32>
    %no_lines = linalg.fill ins(%zero : f32) outs(%maps : tensor<1x24x24x4xf32>) -> tensor<1x24x24x4xf32>
    %lines = linalg.conv_2d_nhwc_hwcf ins(%padded, %filters : tensor<1x26x26x1xf32>, tensor<3x3x1x4xf32>)
      outs(%no_lines : tensor<1x24x24x4xf32>) -> tensor<1x24x24x4xf32>

    %more_maps = tensor.empty() : tensor<1x24x24x4xf32>
    %active = linalg.generic {indexing_maps = [#each, #channel, #each],
                              iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%lines, %bias : tensor<1x24x24x4xf32>, tensor<4xf32>) outs(%more_maps : tensor<1x24x24x4xf32>) {
    ^bb0(%line: f32, %shift: f32, %old: f32):
      %sum = arith.addf %line, %shift : f32
      %positive = arith.maximumf %sum, %zero : f32
      linalg.yield %positive : f32
    } -> tensor<1x24x24x4xf32>

    %square = tensor.empty() : tensor<2x2xf32>
    %small_maps = tensor.empty() : tensor<1x12x12x4xf32>
    %no_peaks = linalg.fill ins(%zero : f32) outs(%small_maps : tensor<1x12x12x4xf32>) -> tensor<1x12x12x4xf32>
    %peaks = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>}
      ins(%active, %square : tensor<1x24x24x4xf32>, tensor<2x2xf32>)
      outs(%no_peaks : tensor<1x12x12x4xf32>) -> tensor<1x12x12x4xf32>

    %row = tensor.empty() : tensor<1x4xf32>
    %zeros = linalg.fill ins(%zero : f32) outs(%row : tensor<1x4xf32>) -> tensor<1x4xf32>
    %totals = linalg.reduce { arith.addf } ins(%peaks : tensor<1x12x12x4xf32>)
      outs(%zeros : tensor<1x4xf32>) dimensions = [1, 2]
    %scores = linalg.matmul ins(%totals, %weights : tensor<1x4xf32>, tensor<4x4xf32>)
      outs(%zeros : tensor<1x4xf32>) -> tensor<1x4xf32>
    return %scores : tensor<1x4xf32>
  }
}
