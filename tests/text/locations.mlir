// RUN: %roundtrip %s --allow-unregistered-dialect --mlir-print-debuginfo
// RUN: tenure-opt %s --allow-unregistered-dialect | FileCheck %s --implicit-check-not='loc('

#early = loc("early.py":1:1)

// CHECK: func.func @f(%x: i32)
module {
  func.func @f(%x: i32 loc("argument")) {
    "my.op"() : () -> () loc(unknown)
    "my.op"() : () -> () loc("a.py":7)
    "my.op"() : () -> () loc("a.py":7:3 to :9)
    "my.op"() : () -> () loc("a.py":7:3 to 8:1)
    "my.op"() : () -> () loc("name"("a.py":1:2))
    "my.op"() : () -> () loc(callsite("callee" at callsite(#early at "b.py":3:4)))
    "my.op"() : () -> () loc(fused["a", "b"])
    "my.op"() : () -> () loc(fused<{pass = "cse"}>["a", #early])
    cf.br ^next(%x : i32) loc(#early)
  ^next(%y: i32 loc(#late)):
    return loc(#late)
  } loc("function")
} loc("module")

#late = loc("late.py":2:2)
