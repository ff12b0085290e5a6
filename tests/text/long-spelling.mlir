// RUN: %roundtrip %s
// RUN: tenure-opt %s --buffer-deallocation-pipeline | FileCheck %s

// `!dialect<name...>` is the same type as `!dialect.name...`, and is understood as well.
// CHECK: @member(%s: !llvm.struct<(i32, ptr)>) -> !llvm.ptr
llvm.func @member(%s: !llvm<struct<(i32, ptr)>>) -> !llvm<ptr> {
  %p = llvm.extractvalue %s[1] : !llvm<struct<(i32, ptr)>>
  llvm.return %p : !llvm.ptr
}

// CHECK: memref.load
// CHECK: memref.dealloc
func.func @future() -> f32 {
  %token, %future = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    %made = memref.alloc() : memref<f32>
    async.yield %made : memref<f32>
  }) : () -> (!async<token>, !async<value<memref<f32>>>)
  %buffer = async.await %future : !async<value<memref<f32>>>
  %x = memref.load %buffer[] : memref<f32>
  return %x : f32
}
