// One transformer block as bufferization leaves it: every value has a buffer, and none is freed.
// It has 16 tokens of 32 features, one attention head and a hidden layer of 64.

#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

!tokens = memref<16x32xf32>
!scores = memref<16x16xf32>
!hidden = memref<16x64xf32>
!column = memref<16xf32>
!square = memref<32x32xf32>

func.func private @layer_norm(%x: !tokens) -> !tokens {
  %zero = arith.constant 0.0 : f32
  %width = arith.constant 32.0 : f32
  %epsilon = arith.constant 1.0e-5 : f32

  %mean = memref.alloc() : !column
  linalg.fill ins(%zero : f32) outs(%mean : !column)
  linalg.generic {indexing_maps = [#each, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : !tokens) outs(%mean : !column) {
  ^bb0(%value: f32, %sum: f32):
    %share = arith.divf %value, %width : f32
    %more = arith.addf %sum, %share : f32
    linalg.yield %more : f32
  }

  %variance = memref.alloc() : !column
  linalg.fill ins(%epsilon : f32) outs(%variance : !column)
  linalg.generic {indexing_maps = [#each, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x, %mean : !tokens, !column) outs(%variance : !column) {
  ^bb0(%value: f32, %centre: f32, %sum: f32):
    %offset = arith.subf %value, %centre : f32
    %squared = arith.mulf %offset, %offset : f32
    %share = arith.divf %squared, %width : f32
    %more = arith.addf %sum, %share : f32
    linalg.yield %more : f32
  }

  %normal = memref.alloc() : !tokens
  linalg.generic {indexing_maps = [#each, #row, #row, #each], iterator_types = ["parallel", "parallel"]}
      ins(%x, %mean, %variance : !tokens, !column, !column) outs(%normal : !tokens) {
  ^bb0(%value: f32, %centre: f32, %spread: f32, %old: f32):
    %offset = arith.subf %value, %centre : f32
    %scale = math.rsqrt %spread : f32
    %scaled = arith.mulf %offset, %scale : f32
    linalg.yield %scaled : f32
  }
  return %normal : !tokens
}

// The softmax of each row, after scaling by one over the root of the width.
func.func private @softmax(%scores: !scores) -> !scores {
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %scale = arith.constant 0.17677669 : f32

  %highest = memref.alloc() : !column
  linalg.fill ins(%lowest : f32) outs(%highest : !column)
  linalg.reduce { arith.maximumf } ins(%scores : !scores) outs(%highest : !column) dimensions = [1]

  %powers = memref.alloc() : !scores
  linalg.generic {indexing_maps = [#each, #row, #each], iterator_types = ["parallel", "parallel"]}
      ins(%scores, %highest : !scores, !column) outs(%powers : !scores) {
  ^bb0(%score: f32, %top: f32, %old: f32):
    %gap = arith.subf %score, %top : f32
    %scaled = arith.mulf %gap, %scale : f32
    %power = math.exp %scaled : f32
    linalg.yield %power : f32
  }

  %totals = memref.alloc() : !column
  linalg.fill ins(%zero : f32) outs(%totals : !column)
  linalg.reduce { arith.addf } ins(%powers : !scores) outs(%totals : !column) dimensions = [1]

  %shares = memref.alloc() : !scores
  linalg.generic {indexing_maps = [#each, #row, #each], iterator_types = ["parallel", "parallel"]}
      ins(%powers, %totals : !scores, !column) outs(%shares : !scores) {
  ^bb0(%power: f32, %total: f32, %old: f32):
    %share = arith.divf %power, %total : f32
    linalg.yield %share : f32
  }
  return %shares : !scores
}

func.func private @project(%x: !tokens, %weights: !square) -> !tokens {
  %zero = arith.constant 0.0 : f32
  %product = memref.alloc() : !tokens
  linalg.fill ins(%zero : f32) outs(%product : !tokens)
  linalg.matmul ins(%x, %weights : !tokens, !square) outs(%product : !tokens)
  return %product : !tokens
}

func.func @block(%x: !tokens, %wq: !square, %wk: !square, %wv: !square,
                 %up: memref<32x64xf32>, %down: memref<64x32xf32>) -> !tokens {
  %zero = arith.constant 0.0 : f32

  // Attention, added to the input.
  %normal = call @layer_norm(%x) : (!tokens) -> !tokens
  %queries = call @project(%normal, %wq) : (!tokens, !square) -> !tokens
  %keys = call @project(%normal, %wk) : (!tokens, !square) -> !tokens
  %values = call @project(%normal, %wv) : (!tokens, !square) -> !tokens
  %keys_turned = memref.transpose %keys (i, j) -> (j, i) : !tokens to memref<32x16xf32, strided<[1, 32]>>
  %scores = memref.alloc() : !scores
  linalg.fill ins(%zero : f32) outs(%scores : !scores)
  linalg.matmul ins(%queries, %keys_turned : !tokens, memref<32x16xf32, strided<[1, 32]>>)
      outs(%scores : !scores)
  %shares = call @softmax(%scores) : (!scores) -> !scores
  %attended = memref.alloc() : !tokens
  memref.copy %x, %attended : !tokens to !tokens
  linalg.matmul ins(%shares, %values : !scores, !tokens) outs(%attended : !tokens)

  // The feed-forward layer, added to that.
  %renormal = call @layer_norm(%attended) : (!tokens) -> !tokens
  %wide = memref.alloc() : !hidden
  linalg.fill ins(%zero : f32) outs(%wide : !hidden)
  linalg.matmul ins(%renormal, %up : !tokens, memref<32x64xf32>) outs(%wide : !hidden)
  %active = memref.alloc() : !hidden
  linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%wide : !hidden) outs(%active : !hidden) {
  ^bb0(%value: f32, %old: f32):
    %positive = arith.maximumf %value, %zero : f32
    linalg.yield %positive : f32
  }
  %result = memref.alloc() : !tokens
  memref.copy %attended, %result : !tokens to !tokens
  linalg.matmul ins(%active, %down : !hidden, memref<64x32xf32>) outs(%result : !tokens)
  return %result : !tokens
}

// What follows runs the block on made-up numbers, and returns a checksum of the result's bits.

func.func private @scatter(%matrix: memref<?x?xf32>, %rate: f32) {
  %quarter = arith.constant 0.25 : f32
  linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]}
      outs(%matrix : memref<?x?xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %product = arith.muli %i, %j : index
    %mixed = arith.addi %product, %j : index
    %whole = arith.index_cast %mixed : index to i32
    %real = arith.sitofp %whole : i32 to f32
    %angle = arith.mulf %real, %rate : f32
    %wave = math.sin %angle : f32
    %small = arith.mulf %wave, %quarter : f32
    linalg.yield %small : f32
  }
  return
}

func.func @main() -> i64 {
  %x = memref.alloca() : !tokens
  %x_any = memref.cast %x : !tokens to memref<?x?xf32>
  %x_rate = arith.constant 0.3 : f32
  call @scatter(%x_any, %x_rate) : (memref<?x?xf32>, f32) -> ()
  %wq = memref.alloca() : !square
  %wq_any = memref.cast %wq : !square to memref<?x?xf32>
  %wq_rate = arith.constant 0.5 : f32
  call @scatter(%wq_any, %wq_rate) : (memref<?x?xf32>, f32) -> ()
  %wk = memref.alloca() : !square
  %wk_any = memref.cast %wk : !square to memref<?x?xf32>
  %wk_rate = arith.constant 0.7 : f32
  call @scatter(%wk_any, %wk_rate) : (memref<?x?xf32>, f32) -> ()
  %wv = memref.alloca() : !square
  %wv_any = memref.cast %wv : !square to memref<?x?xf32>
  %wv_rate = arith.constant 1.1 : f32
  call @scatter(%wv_any, %wv_rate) : (memref<?x?xf32>, f32) -> ()
  %up = memref.alloca() : memref<32x64xf32>
  %up_any = memref.cast %up : memref<32x64xf32> to memref<?x?xf32>
  %up_rate = arith.constant 1.3 : f32
  call @scatter(%up_any, %up_rate) : (memref<?x?xf32>, f32) -> ()
  %down = memref.alloca() : memref<64x32xf32>
  %down_any = memref.cast %down : memref<64x32xf32> to memref<?x?xf32>
  %down_rate = arith.constant 1.7 : f32
  call @scatter(%down_any, %down_rate) : (memref<?x?xf32>, f32) -> ()

  %y = call @block(%x, %wq, %wk, %wv, %up, %down)
      : (!tokens, !square, !square, !square, memref<32x64xf32>, memref<64x32xf32>) -> !tokens

  %zero = arith.constant 0 : i64
  %prime = arith.constant 1000003 : i64
  %hash = memref.alloca() : memref<i64>
  memref.store %zero, %hash[] : memref<i64>
  linalg.reduce ins(%y : !tokens) outs(%hash : memref<i64>) dimensions = [0, 1]
    (%value: f32, %old: i64) {
      %bits = arith.bitcast %value : f32 to i32
      %wide = arith.extui %bits : i32 to i64
      %spread = arith.muli %old, %prime : i64
      %new = arith.addi %spread, %wide : i64
      linalg.yield %new : i64
    }
  %checksum = memref.load %hash[] : memref<i64>
  return %checksum : i64
}
