// RUN: tenure-opt %s --split-input-file --allow-unregistered-dialect --promote-buffers-to-stack \
// RUN:   | FileCheck %s

// With 32 bits the product is 0, and the size is 1 rather than 8.
// CHECK-LABEL: func.func @narrow_index
// CHECK: %wraps = memref.alloc(%least)
// CHECK: %fits = memref.alloca(%nine)
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  func.func @narrow_index() {
    %c1 = index.constant 1
    %c8 = index.constant 8
    %big = index.constant 65536
    %product = index.mul %big, %big
    %sum = index.add %product, %c1
    %least = index.mins %sum, %c8
    %wraps = memref.alloc(%least) : memref<?xi8>
    %nine = index.add %c8, %c1
    %fits = memref.alloc(%nine) : memref<?xi8>
    return
  }
}

// -----

func.func private @may_leave_elsewhere(%n: index, %m: index, %c: i1) -> memref<?xi64> {
  cf.cond_br %c, ^declared, ^undeclared
^declared:
  %a = memref.alloc(%n) : memref<?xi64>
  return %a : memref<?xi64>
^undeclared:
  %b = memref.alloc(%m) : memref<?xi64>
  "other.return"(%b) : (memref<?xi64>) -> ()
}

// CHECK-LABEL: func.func @undeclared_exit
// CHECK: %copy = memref.alloc(%size)
func.func @undeclared_exit(%m: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = call @may_leave_elsewhere(%c1, %m, %c) : (index, index, i1) -> memref<?xi64>
  %size = memref.dim %r, %c0 : memref<?xi64>
  %copy = memref.alloc(%size) : memref<?xi64>
  memref.copy %r, %copy : memref<?xi64> to memref<?xi64>
  return
}

// -----

// The strides are fixed, so the size is known, but the op still needs its symbol.
// CHECK-LABEL: func.func @layout_with_a_symbol
// CHECK: %a = memref.alloc()[%symbol]
func.func @layout_with_a_symbol(%symbol: index) {
  %a = memref.alloc()[%symbol] : memref<2x4xi8, affine_map<(i, j)[s] -> (i * 4 + j)>>
  return
}
