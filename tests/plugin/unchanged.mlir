// Weights, resources, locations and what has no faithful text all come back as they were.
// RUN: %python -c "print('memref.global constant @weights : memref<5000xi32> = dense<', list(range(5000)), '>')" > %t.mlir
// RUN: %python -c "print('llvm.mlir.global constant @text(\"' + 'x' * 5000 + '\")')" >> %t.mlir
// RUN: cat %s >> %t.mlir
// RUN: %plugin %t.mlir --mlir-print-debuginfo -o %t.before
// RUN: %plugin %t.mlir --mlir-print-debuginfo -p 'builtin.module(tenure{passes=})' -o %t.after
// RUN: diff %t.before %t.after

// RUN: %plugin %t.mlir -p 'builtin.module(tenure)' --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not=tenure.
// CHECK: @weights : memref<5000xi32> = dense<"0x0000000001000000
// CHECK: @text("xxxx
// CHECK: @named : memref<2xi32> = dense_resource<layer_1>
memref.global constant @named : memref<2xi32> = dense_resource<layer_1>

// Ops that differ only in a property that no attribute shows are not merged.
// CHECK-LABEL: @hidden
// CHECK-NEXT: %[[ONE:.*]] = probe.secret 1
// CHECK-NEXT: %[[TWO:.*]] = probe.secret 2
// CHECK-NEXT: return %[[ONE]], %[[TWO]], %[[ONE]]
func.func @hidden() -> (i64, i64, i64) {
  %0 = probe.secret 1
  %1 = probe.secret 2
  %2 = probe.secret 1
  return %0, %1, %2 : i64, i64, i64
}

// A new op has the location of its cause.
// CHECK-LABEL: @located
// CHECK-SAME: index loc("size")
// CHECK: memref.alloc{{.*}} loc(fused["model.py":3:1, "layer"])
// CHECK: memref.dealloc{{.*}} loc({{.*}}"model.py"
func.func @located(%n: index loc("size")) -> f32 {
  %a = memref.alloc(%n) : memref<?xf32> loc(fused["model.py":3:1, "layer"])
  "probe.send"(%a) : (memref<?xf32>) -> () loc("model.py":4:1)
  %y = memref.load %a[%n] : memref<?xf32> loc("model.py":5:1)
  return %y : f32
}

// Passes still read a small constant.
// CHECK-LABEL: @small
// CHECK-NOT: cf.switch
func.func @small(%x: i32, %y: i32) -> i32 {
  %two = arith.constant 2 : i32
  cf.switch %two : i32, [default: ^other, 1: ^other, 2: ^chosen]
^other:
  return %x : i32
^chosen:
  return %y : i32
}

// CHECK: func.func private @named_in_passing
// CHECK: @graph
func.func private @named_in_passing() {
  return
}

func.func @graph() attributes {ids = [distinct[0]<>, distinct[1]<>], use = @named_in_passing} {
  test.graph_region {
    %early = "test.step"(%late) : (i32) -> i32
    %late = "test.step"(%early) : (i32) -> i32
  }
  return
}

{-#
  dialect_resources: { builtin: { layer_1: "0x040000000100000002000000" } }
#-}
