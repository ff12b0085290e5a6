// Threads cut a module at lines that look like the start of a function. Whatever lies at a cut, the
// result is that of one thread.
// RUN: %same-with-threads %s
// RUN: %same-with-threads %s --mlir-print-debuginfo --mlir-print-op-generic
// RUN: %same-with-threads %s --tenure-pipeline
// RUN: tenure-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect \
// RUN:   --threads=4 --threads-on-small-input | FileCheck %s

// A float keeps the spelling that comes first in the text.
// CHECK-LABEL: @first
// CHECK-COUNT-3: 2.50 : f32
func.func private @start()
func.func @first() -> f32 {
  %0 = arith.constant 2.50 : f32
  return %0 : f32
}
func.func @second() -> f32 {
  %0 = arith.constant 2.5 : f32
  return %0 : f32
}
func.func @third() -> f32 {
  %0 = arith.constant 2.500 : f32
  return %0 : f32
}

// -----

// With no indentation, most cuts fall inside a function.
// CHECK-LABEL: @flat
// CHECK-COUNT-2: 3.50 : f32
func.func private @use(f32)
func.func @flat(%c: i1) {
%0 = arith.constant 3.50 : f32
func.call @use(%0) : (f32) -> ()
cf.br ^next
^next:
return
}
func.func @after() attributes {x = 3.5 : f32} {
return
}

// -----

// Aliases, new op names, inner modules and values each end a piece.
// CHECK-LABEL: @before_alias
// CHECK:       "new.op"
// CHECK:       module @inner
// CHECK:       @last
func.func private @start()
func.func @before_alias() {
  return loc(#late)
}
!buffer = memref<4xf32>
func.func private @uses_alias(!buffer)
func.func @has_new_op() {
  "new.op"() : () -> ()
  return
}
func.func @has_it_again() {
  "new.op"() : () -> ()
  return
}
module @inner {
  func.func private @one()
  func.func @two() {
    call @one() : () -> ()
    return
  }
  func.func private @three()
}
"new.region"() ({
  "new.op"() : () -> ()
}) : () -> ()
%value = "new.value"() : () -> i32
func.func private @last()
#late = loc("model.py":3:4)

// -----

// Only an earlier version of MLIR reads this, and a thread is the first to see that.
// CHECK-LABEL: @old
// CHECK:       bufferization.to_tensor %m : memref<4xf32>{{$}}
func.func private @start()
func.func private @middle() attributes {x = 4.50 : f32}
func.func @old(%m: memref<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m : memref<4xf32>
  %x = arith.constant 5.50 : f32
  return %t : tensor<4xf32>
}
func.func private @end() attributes {x = 5.5 : f32}

// -----

func.func private @start()
func.func private @middle()
// expected-error @+1 {{!late}}
func.func private @too_early(!late)
!late = i32
func.func private @end(!late)

// -----

func.func private @start()
func.func @unknown_location() {
  // expected-error @+1 {{'#nowhere' is not defined as a location}}
  return loc(#nowhere)
}
func.func private @end()

// -----

func.func private @start()
func.func @undefined() -> i32 {
  // expected-error @+1 {{'%missing' is not defined}}
  return %missing : i32
}
func.func private @end()
