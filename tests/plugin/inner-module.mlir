// The ops around a module may name its `nested` symbols, though the pass does not see them.
// RUN: %plugin %s -p 'builtin.module(builtin.module(tenure{passes=symbol-dce}))' \
// RUN:   | FileCheck %s --implicit-check-not=@unused --implicit-check-not=tenure.

// CHECK: func.func nested @f
// CHECK: func.func nested @g
module @inner {
  func.func nested @f()
  func.func private @unused()
  module @deeper {
    func.func nested @g()
  }
}

func.func private @user() attributes {uses = [@inner::@f, @inner::@deeper::@g]}
