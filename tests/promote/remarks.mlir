// RUN: tenure-opt --mem2reg --remarks --verify-diagnostics --allow-unregistered-dialect %s -o %t
// RUN: tenure-opt --sroa --remarks --allow-unregistered-dialect %s -o %t 2>&1 | FileCheck %s

// Without the flag, nothing is said.
// RUN: tenure-opt --sroa --mem2reg=region-simplify=false --allow-unregistered-dialect %s -o %t 2>&1 | count 0

func.func private @take(memref<i32>)

// expected-remark @+1 {{this slot stays in memory: it is in a region whose ops have no order}}
%unordered = memref.alloca() : memref<i32>
%seen = memref.load %unordered[] : memref<i32>

func.func @escapes(%outside: memref<memref<i32>>, %given: memref<i32>, %c: i1) -> i32 {
  // expected-remark @+1 {{'func.call' uses its address}}
  %passed = memref.alloca() : memref<i32>
  // expected-note @+1 {{here}}
  call @take(%passed) : (memref<i32>) -> ()
  // expected-remark @+1 {{'memref.store' stores its address}}
  %kept = memref.alloca() : memref<i32>
  // expected-note @+1 {{here}}
  memref.store %kept, %outside[] : memref<memref<i32>>

  // The holder goes, and leaves a choice between two addresses.
  %holder = memref.alloca() : memref<memref<i32>>
  // expected-remark @+1 {{'scf.yield' uses its address}}
  %chosen = memref.alloca() : memref<i32>
  memref.store %given, %holder[] : memref<memref<i32>>
  scf.if %c {
    memref.store %chosen, %holder[] : memref<memref<i32>>
    // expected-note @+1 {{here}}
    scf.yield
  }
  %either = memref.load %holder[] : memref<memref<i32>>
  %r = memref.load %either[] : memref<i32>
  return %r : i32
}

func.func @arrays(%i: index, %x: i32) {
  %c2 = arith.constant 2 : index
  // CHECK: remarks.mlir:[[#@LINE+2]]:{{.*}} this slot is not split: 'memref.store' reaches it at a place
  // expected-remark @+1 {{'memref.store' reaches it at a place that is not a constant within it}}
  %indexed = memref.alloca() : memref<4xi32>
  // expected-note @+1 {{here}}
  memref.store %x, %indexed[%i] : memref<4xi32>
  // expected-remark @+1 {{not a constant within it}}
  %overrun = memref.alloca() : memref<2xi32>
  // expected-note @+1 {{here}}
  memref.store %x, %overrun[%c2] : memref<2xi32>
  // expected-remark @+1 {{it has a size that is not a constant}}
  %sized = memref.alloca(%i) : memref<?xi32>
  memref.store %x, %sized[%c2] : memref<?xi32>
  // expected-remark @+1 {{it is an aggregate, which only --sroa splits}}
  %fine = memref.alloca() : memref<4xi32>
  memref.store %x, %fine[%c2] : memref<4xi32>
  // expected-remark @+1 {{'vector.load' accesses several of its elements as one value}}
  %wide = memref.alloca() : memref<4xi32>
  // expected-note @+1 {{here}}
  %v = vector.load %wide[%c2] : memref<4xi32>, vector<2xi32>
  return
}

llvm.func @bytes(%x: i64, %length: i64, %outside: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  // expected-remark @+1 {{'llvm.store' is volatile}}
  %volatile = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  // expected-note @+1 {{here}}
  llvm.store volatile %x, %volatile : i64, !llvm.ptr
  // expected-remark @+1 {{'llvm.store' reaches outside it}}
  %small = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  // expected-note @+1 {{here}}
  llvm.store %x, %small : i64, !llvm.ptr
  // expected-remark @+1 {{a type whose size is not known}}
  %scalable = llvm.alloca %one x vector<[4]xi32> : (i32) -> !llvm.ptr
  // expected-note @+1 {{here}}
  llvm.store %x, %scalable : i64, !llvm.ptr
  // expected-remark @+1 {{a type that cannot be converted to the others}}
  %pointers = llvm.alloca %one x vector<2x!llvm.ptr> : (i32) -> !llvm.ptr
  llvm.store %x, %pointers : i64, !llvm.ptr
  // expected-note @+1 {{here}}
  %both = llvm.load %pointers : !llvm.ptr -> vector<2x!llvm.ptr>
  // expected-remark @+1 {{not one run of known length}}
  %copied = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  // expected-note @+1 {{here}}
  "llvm.intr.memcpy"(%copied, %outside, %length) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  // expected-remark @+1 {{would become too many separate accesses}}
  %page = llvm.alloca %one x !llvm.array<4096 x i8> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%page, %outside) <{isVolatile = false, len = 4096}> : (!llvm.ptr, !llvm.ptr) -> ()
  // expected-note @+1 {{here}}
  "llvm.intr.memcpy.inline"(%outside, %page) <{isVolatile = false, len = 4096}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

func.func @graph_region() {
  "other.graph"() ({
    // expected-remark @+1 {{'memref.store' is in a region whose ops have no order}}
    %v = memref.alloca() : memref<i32>
    // expected-note @+1 {{here}}
    memref.store %cycle, %v[] : memref<i32>
    %cycle = memref.load %v[] : memref<i32>
    "other.end"(%cycle) : (i32) -> ()
  }) : () -> ()
  return
}
