// One caller needs the resize to free its buffer, so the other is told that it must free its own.
// RUN: tenure-opt --verify-diagnostics %s --buffer-deallocation-pipeline | FileCheck %s
// CHECK: memref.realloc

!list = memref<?xi64>
func.func private @grow(%list: !list, %n: index) -> !list {
  %grown = memref.realloc %list(%n) : !list to !list
  return %grown : !list
}
func.func @by_hand(%n: index) {
  %old = memref.alloc(%n) {bufferization.manual_deallocation} : !list
  %new = call @grow(%old, %n) : (!list, index) -> !list
  memref.dealloc %new {bufferization.manual_deallocation} : !list
  return
}
func.func @forgets(%c: i1, %n: index) {
  // expected-warning @+1 {{this buffer is never freed, because it may reach a resize}}
  %old = memref.alloc(%n) : !list
  scf.if %c {
    %new = func.call @grow(%old, %n) : (!list, index) -> !list
  }
  return
}
