// RUN: tenure-opt --load-dialect=%S/Inputs/state.ops --cse %s | FileCheck %s

func.func private @checksum(memref<i32>) -> i32
func.func private @unknown()

// CHECK-LABEL: @families_and_memory_ignore_each_other
// CHECK: return %a, %a, %c, %d, %x
func.func @families_and_memory_ignore_each_other(%m: memref<i32>, %x: i32) -> (i32, i32, i32, i32, i32) {
  %a = "my.count_users"() : () -> i32
  memref.store %x, %m[] : memref<i32>
  "my.add_order"() : () -> ()
  %b = "my.count_users"() : () -> i32
  "my.add_user"() : () -> ()
  %c = "my.count_users"() : () -> i32
  %y = memref.load %m[] : memref<i32>
  call @unknown() : () -> ()
  %d = "my.count_users"() : () -> i32
  return %a, %b, %c, %d, %y : i32, i32, i32, i32, i32
}

// An op that reads all of a pool needs no operand to do so, and changes no other resource.
// CHECK-LABEL: @whole_pool
// CHECK: memref.store %x
// CHECK: memref.store %y
// CHECK: return %x
func.func @whole_pool(%x: i32, %y: i32) -> i32 {
  %m = "my.take"() : () -> memref<i32>
  memref.store %x, %m[] : memref<i32>
  "my.dump_pool"() : () -> ()
  %a = memref.load %m[] : memref<i32>
  memref.store %y, %m[] : memref<i32>
  return %a : i32
}

// CHECK-LABEL: @raw_address
// CHECK: return %a
func.func @raw_address(%m: memref<i32>, %address: i64, %x: i32) -> i32 {
  memref.store %x, %m[] : memref<i32>
  "my.poke"(%address) : (i64) -> ()
  %a = memref.load %m[] : memref<i32>
  return %a : i32
}

// CHECK-LABEL: @declared_function
// CHECK: memref.store
// CHECK: return %a, %a, %x
func.func @declared_function(%x: i32) -> (i32, i32, i32) {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %a = call @checksum(%m) : (memref<i32>) -> i32
  %b = call @checksum(%m) : (memref<i32>) -> i32
  %c = memref.load %m[] : memref<i32>
  return %a, %b, %c : i32, i32, i32
}

// The closure runs after the second store.
// CHECK-LABEL: @region_that_runs_elsewhere
// CHECK: memref.load
// CHECK: memref.store %y
func.func @region_that_runs_elsewhere(%x: i32, %y: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %f = "my.closure"() ({
    %v = memref.load %m[] : memref<i32>
    "my.done"(%v) : (i32) -> ()
  }) : () -> !my.function
  memref.store %y, %m[] : memref<i32>
  %r = "my.invoke"(%f) : (!my.function) -> i32
  return %r : i32
}

func.func private @pick(memref<i32>) -> memref<i32>
func.func private @cleared(memref<i32>) -> memref<i32>
func.func private @new_user() -> i32

// CHECK-LABEL: @declared_result_may_be_an_argument
// CHECK: return %a
func.func @declared_result_may_be_an_argument(%x: i32, %y: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  %n = call @pick(%m) : (memref<i32>) -> memref<i32>
  memref.store %x, %m[] : memref<i32>
  memref.store %y, %n[] : memref<i32>
  %a = memref.load %m[] : memref<i32>
  return %a : i32
}

// CHECK-LABEL: @declared_effects_on_results
// CHECK: call @cleared
// CHECK: call @new_user
// CHECK: return %a
func.func @declared_effects_on_results(%x: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %n = call @cleared(%m) : (memref<i32>) -> memref<i32>
  %id = call @new_user() : () -> i32
  %a = memref.load %m[] : memref<i32>
  return %a : i32
}
