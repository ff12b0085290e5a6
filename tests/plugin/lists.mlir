// No interface says that an op can do without a value that it passes on, so an unused one stays.
// RUN: %plugin %s -p 'builtin.module(tenure)' | FileCheck %s

// CHECK: "probe.for"(%arg0, %arg0, %arg0, %arg1)
// CHECK: "probe.yield"(%{{.*}}) : (i1) -> ()
func.func @f(%n: index, %start: i1, %flags: memref<?xi1>) {
  %unused = "probe.for"(%n, %n, %n, %start) ({
  ^body(%i: index, %old: i1):
    %goes_on = memref.load %flags[%i] : memref<?xi1>
    memref.store %start, %flags[%n] : memref<?xi1>
    "probe.yield"(%goes_on) : (i1) -> ()
  }) : (index, index, index, i1) -> i1
  return
}
