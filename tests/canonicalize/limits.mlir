// What must stay as it is.
// RUN: tenure-opt --allow-unregistered-dialect --canonicalize %s > %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt-22 --allow-unregistered-dialect %t -o %t.checked

// An unknown op may be isolated, and nothing is known of what its branches pass.
// CHECK-LABEL: @unknown
// CHECK:       "x.region"
// CHECK-NEXT:    %inner = arith.constant 1
// CHECK:       ^next(%unused: i32):
func.func @unknown() -> i32 {
  %outer = arith.constant 1 : i32
  %unused_too = "x.region"() ({
    %inner = arith.constant 1 : i32
    "x.end"(%inner) : (i32) -> ()
  }) : () -> i32
  "x.jump"(%outer)[^next] : (i32) -> ()
^next(%unused: i32):
  return %outer : i32
}

// In a graph region a value may be its own operand.
// CHECK-LABEL: @graph
// CHECK:       %x = arith.addi %x, %zero
// CHECK-NOT:   arith.muli
// CHECK:       "x.end"(%x)
func.func @graph() {
  "x.graph"() ({
    %x = arith.addi %x, %zero : i32
    %a = arith.muli %b, %b : i32
    %b = arith.muli %a, %x : i32
    %zero = arith.constant 0 : i32
    "x.end"(%x) : (i32) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @graph_out_of_order
// CHECK:       memref.load %{{m|vague}}[
// CHECK:       %own = scf.execute_region
func.func @graph_out_of_order(%m: memref<4xf32>, %i: index) {
  "x.graph"() ({
    %vague = memref.cast %later : memref<4xf32> to memref<?xf32>
    %later = scf.execute_region -> memref<4xf32> { scf.yield %m : memref<4xf32> }
    %v = memref.load %vague[%i] : memref<?xf32>
    %own = scf.execute_region -> f32 { scf.yield %own : f32 }
    "x.end"(%v, %own) : (f32, f32) -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @scopes
// CHECK:       memref.alloca_scope
// CHECK-NEXT:    memref.alloca
// CHECK:       scf.execute_region no_inline
func.func @scopes() {
  memref.alloca_scope {
    scf.execute_region {
      %m = memref.alloca() : memref<4xf32>
      "x.use"(%m) : (memref<4xf32>) -> ()
      scf.yield
    }
  }
  scf.execute_region no_inline {
    "x.effect"() : () -> ()
    scf.yield
  }
  return
}

// CHECK-LABEL: @fixed_bodies
// CHECK:       vector.mask %mask, %other {
// CHECK-NEXT:    vector.transfer_read
// CHECK:       linalg.reciprocal ins
// CHECK:       tensor.parallel_insert_slice
func.func @fixed_bodies(%mask: vector<4xi1>, %v: memref<4xi32>, %other: vector<4xi32>,
                        %m: memref<4xf32>, %part: tensor<1xf32>, %t: tensor<4xf32>)
    -> (vector<4xi32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %r = vector.mask %mask, %other {
    vector.transfer_read %v[%c0], %pad : memref<4xi32>, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  linalg.reciprocal ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  %u = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r, %u : vector<4xi32>, tensor<4xf32>
}

// The result is a valid symbol, since a pure op makes it. What the region yields is not.
// CHECK-LABEL: @affine_symbol
// CHECK:       %s = affine.if
// CHECK:       affine.load %m[symbol(%s)]
func.func @affine_symbol(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %s = affine.if affine_set<() : (0 == 0)>() -> index {
      affine.yield %i : index
    } else {
      affine.yield %n : index
    }
    %v = affine.load %m[symbol(%s)] : memref<?xf32>
    "x.use"(%v) : (f32) -> ()
  }
  return
}

// An affine loop's body must stay one block.
// CHECK-LABEL: @one_block
// CHECK:       scf.execute_region
func.func @one_block(%p: i1) {
  affine.for %i = 0 to 4 {
    scf.execute_region {
      cf.cond_br %p, ^a, ^b
    ^a:
      "x.effect"() : () -> ()
      scf.yield
    ^b:
      scf.yield
    }
  }
  return
}

// CHECK-LABEL: @forever
// CHECK:       cf.br ^[[SPIN:.*]]
// CHECK-NEXT:  ^[[SPIN]]:
// CHECK-NEXT:  cf.br ^[[SPIN]]
func.func @forever() {
  cf.br ^a
^a:
  cf.br ^b
^b:
  cf.br ^a
}

// CHECK-LABEL: @labelled
// CHECK:       llvm.blocktag
llvm.func @labelled() -> !llvm.ptr {
  %address = llvm.blockaddress <function = @labelled, tag = <id = 0>> : !llvm.ptr
  llvm.return %address : !llvm.ptr
^tagged:
  llvm.blocktag <id = 0>
  llvm.return %address : !llvm.ptr
}

// A size is a valid symbol if the buffer was made from one.
// CHECK-LABEL: @affine_size
// CHECK:       %s = affine.if
// CHECK:       affine.load %m[symbol(%s)]
func.func @affine_size(%m: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to %n {
    %s = affine.if affine_set<() : (0 == 0)>() -> index {
      affine.yield %i : index
    } else {
      affine.yield %n : index
    }
    %buffer = memref.alloc(%s) : memref<?xf32>
    %size = memref.dim %buffer, %c0 : memref<?xf32>
    %v = affine.load %m[symbol(%size)] : memref<?xf32>
    "x.use"(%v) : (f32) -> ()
  }
  return
}

// An llvm branch cannot pass an index.
// CHECK-LABEL: @mixed_branches
// CHECK:       llvm.cond_br %p, ^a, ^b
func.func @mixed_branches(%p: i1, %i: index, %j: index) -> index {
  llvm.cond_br %p, ^a, ^b
^a:
  cf.br ^join(%i : index)
^b:
  cf.br ^join(%j : index)
^join(%r: index):
  return %r : index
}

// This unknown op allows only a branch in its first block, and needs its last.
// CHECK-LABEL: @block_roles
// CHECK:       "spirv.mlir.loop"
// CHECK-NEXT:    "spirv.Branch"
// CHECK:         %[[TWO:.*]] = arith.constant 2
// CHECK-NEXT:    "x.use"(%[[TWO]])
// CHECK:         "spirv.mlir.merge"
func.func @block_roles() {
  "spirv.mlir.loop"() <{loop_control = #spirv.loop_control<None>}> ({
    "spirv.Branch"()[^header] : () -> ()
  ^header:
    %one = arith.constant 1 : i32
    %two = arith.addi %one, %one : i32
    "x.use"(%two) : (i32) -> ()
    "spirv.Branch"()[^continue] : () -> ()
  ^continue:
    "spirv.Branch"()[^header] : () -> ()
  ^merge:
    "spirv.mlir.merge"() : () -> ()
  }) : () -> ()
  return
}

// Only %later is ever passed, but it is not defined before the use.
// CHECK-LABEL: @unreachable_cycle
// CHECK:       "x.use"(%passed)
func.func @unreachable_cycle(%p: i1) {
  "x.region"() ({
    "x.end"() : () -> ()
  ^cycle(%passed: i32):
    scf.if %p {
      "x.use"(%passed) : (i32) -> ()
    }
    %later = "x.make"() : () -> i32
    cf.cond_br %p, ^cycle(%later : i32), ^last
  ^last:
    "x.end"() : () -> ()
  }) : () -> ()
  return
}
