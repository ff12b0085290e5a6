// A copy at the return would miss what a task writes later, and a caller elsewhere could tell.
// RUN: tenure-opt %s --buffer-results-to-out-params=modify-public-functions | FileCheck %s

// CHECK: func.func @starts({{.*}}) -> (memref<i64>, !async.token)
func.func @starts(%v: i64, %m: memref<i64>) -> (memref<i64>, !async.token) {
  %t = async.execute {
    memref.store %v, %m[] : memref<i64>
    async.yield
  }
  return %m, %t : memref<i64>, !async.token
}

func.func private @start(%v: i64, %m: memref<i64>) -> !async.token {
  %t = async.execute {
    memref.store %v, %m[] : memref<i64>
    async.yield
  }
  return %t : !async.token
}

// CHECK: func.func @callee_starts({{.*}}) -> (memref<i64>, !async.token)
func.func @callee_starts(%v: i64, %m: memref<i64>) -> (memref<i64>, !async.token) {
  %t = call @start(%v, %m) : (i64, memref<i64>) -> !async.token
  return %m, %t : memref<i64>, !async.token
}

// CHECK: func.func @waits({{.*}}, %out: memref<i64>) {
func.func @waits(%v: i64, %m: memref<i64>) -> memref<i64> {
  %t = async.execute {
    memref.store %v, %m[] : memref<i64>
    async.yield
  }
  async.await %t : !async.token
  return %m : memref<i64>
}
