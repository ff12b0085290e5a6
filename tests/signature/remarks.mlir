// A function that cannot be converted stays as it is, and --remarks says why.
// If code elsewhere may expect the new signature, that is a warning.
// DEFINE: %{all} = '--buffer-results-to-out-params=hoist-dynamic-allocs modify-public-functions'
// RUN: tenure-opt %s > %t.before
// RUN: tenure-opt %s %{all} --remarks 2> %t.remarks | diff - %t.before
// RUN: FileCheck %s < %t.remarks
// RUN: tenure-opt %s %{all} 2> %t.warnings | diff - %t.before
// RUN: grep warning: %t.warnings | count 3
// RUN: not grep remark: %t.warnings

// CHECK: :[[@LINE+1]]:1: remark: this function keeps its results: its address is taken
func.func private @taken() -> memref<f32> {
  %m = memref.alloc() : memref<f32>
  return %m : memref<f32>
}

// CHECK: :[[@LINE+1]]:1: remark: {{.*}} a caller cannot compute the size of a result
func.func private @computed(%n: index) -> memref<?xf32> {
  %size = arith.muli %n, %n : index
  %m = memref.alloc(%size) : memref<?xf32>
  return %m : memref<?xf32>
}

// CHECK: :[[@LINE+1]]:1: remark: {{.*}} a result has a fixed layout
func.func private @strided() -> memref<4xf32, strided<[2]>> {
  %m = memref.alloc() : memref<4xf32, strided<[2]>>
  return %m : memref<4xf32, strided<[2]>>
}

// CHECK: :[[@LINE+1]]:1: warning: {{.*}} the linker may replace its body
func.func @weak() -> memref<f32> attributes {llvm.linkage = #llvm.linkage<weak>} {
  %m = memref.alloc() : memref<f32>
  return %m : memref<f32>
}

// CHECK: :[[@LINE+1]]:1: warning: {{.*}} a result has a fixed layout
func.func private @from_c(%m: memref<4xf32, strided<[2]>>) -> memref<4xf32, strided<[2]>>
    attributes {llvm.emit_c_interface} {
  return %m : memref<4xf32, strided<[2]>>
}

// CHECK: :[[@LINE+1]]:1: warning: {{.*}} it cannot tell whether to free a result
func.func @sometimes_new(%c: i1, %cell: memref<memref<f32>>) -> memref<f32> {
  %m = scf.if %c -> memref<f32> {
    %old = memref.load %cell[] : memref<memref<f32>>
    scf.yield %old : memref<f32>
  } else {
    %new = memref.alloc() : memref<f32>
    scf.yield %new : memref<f32>
  }
  return %m : memref<f32>
}

// CHECK: :[[@LINE+1]]:1: remark: {{.*}} a result may be poison
func.func private @undefined() -> memref<f32> {
  %m = ub.poison : memref<f32>
  return %m : memref<f32>
}

// CHECK: :[[@LINE+1]]:1: remark: {{.*}} one of its calls is not a plain call
func.func private @by_hand() -> memref<f32> {
  %m = memref.alloc() : memref<f32>
  return %m : memref<f32>
}

// CHECK: :[[@LINE+1]]:1: remark: {{.*}} the module depends on where buffers lie
func.func private @compared(%m: memref<f32>) -> memref<f32> {
  return %m : memref<f32>
}

func.func @caller(%n: index, %a: memref<f32>) -> index {
  %f = constant @taken : () -> memref<f32>
  %0 = call @computed(%n) : (index) -> memref<?xf32>
  %1 = call @by_hand() {bufferization.manual_deallocation} : () -> memref<f32>
  %2 = call @compared(%a) : (memref<f32>) -> memref<f32>
  %address = memref.extract_aligned_pointer_as_index %2 : memref<f32> -> index
  return %address : index
}
