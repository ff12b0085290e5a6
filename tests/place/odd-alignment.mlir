// No arena or slot can keep an alignment that is no power of two.
// RUN: tenure-opt --load-dialect=%S/Inputs/aligned.ops %s --plan-memory | FileCheck %s
// RUN: tenure-opt --load-dialect=%S/Inputs/aligned.ops %s --promote-buffers-to-stack | FileCheck %s

!m = memref<4xf32>

// CHECK:     %odd = "my.alloc"() <{alignment = 24 : i64}>
// CHECK-NOT: my.alloc
// CHECK:     return
func.func @f(%out: !m) {
  %odd = "my.alloc"() {alignment = 24} : () -> !m
  %a = "my.alloc"() {alignment = 32} : () -> !m
  %b = "my.alloc"() {alignment = 32} : () -> !m
  memref.copy %out, %odd : !m to !m
  memref.copy %odd, %a : !m to !m
  memref.copy %a, %b : !m to !m
  memref.copy %b, %odd : !m to !m
  memref.copy %a, %out : !m to !m
  memref.dealloc %odd : !m
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  return
}
