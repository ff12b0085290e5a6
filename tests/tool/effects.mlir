// RUN: %tenure effects --load-dialect=%S/../optimise/Inputs/state.ops %s | FileCheck %s
// RUN: %tenure effects --load-dialect=%S/../optimise/Inputs/state.ops --json %s \
// RUN:   | %python -m json.tool --compact | FileCheck %s --check-prefix=JSON
// RUN: not %tenure effects %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// UNKNOWN: effects.mlir:{{[0-9]+}}:{{[0-9]+}}: error: {{.*}}'my'

// CHECK: memref.global @a "b"{{$}}
// JSON: "op":"memref.global","symbol":"@a \"b\""
memref.global "private" @"a \"b\"" : memref<i32> = uninitialized

// CHECK-NEXT: func.func @unknown: may do anything
func.func private @unknown()

// CHECK-NEXT: {{^}}[[@LINE+9]]:1 func.func @f: reads %in; returns %in; writes @a "b"; db.changes anything on users
// CHECK-NEXT: {{^}}  [[@LINE+9]]:8 memref.get_global: no effects; speculatable
// CHECK-NEXT: memref.alloc: allocates %own on heap
// CHECK-NEXT: memref.copy: reads %in whole; writes %own whole
// CHECK-NEXT: scf.if: whatever its regions do{{$}}
// CHECK-NEXT: {{^}}    {{.*}} memref.copy: reads %own whole; writes %g whole
// CHECK: my.add_user: db.insert anything on users stage 1 with row
// JSON-SAME: "op":"func.func","symbol":"@f",{{[^[]*}}"function":true,"effects":[{"verb":"reads","family":null,"target":"%in"
// JSON-SAME: {"verb":"insert","family":"db","target":null,"resource":"users","parameters":"row","stage":1,"whole":false}
func.func @f(%in: memref<i32>, %p: i1) -> memref<i32> {
  %g = memref.get_global @"a \"b\"" : memref<i32>
  %own = memref.alloc() : memref<i32>
  memref.copy %in, %own : memref<i32> to memref<i32>
  scf.if %p {
    memref.copy %own, %g : memref<i32> to memref<i32>
  }
  "my.add_user"() : () -> ()
  return %in : memref<i32>
}

// CHECK: func.func @g: {{.*}}may do anything
// CHECK: func.call: reads %pair#1; returns %pair#1; writes @a "b"
// CHECK: func.call: may do anything
func.func @g(%m: memref<i32>, %n: memref<i32>, %p: i1) {
  %pair:2 = memref.distinct_objects %m, %n : memref<i32>, memref<i32>
  %r = call @f(%pair#1, %p) : (memref<i32>, i1) -> memref<i32>
  call @unknown() : () -> ()
  return
}
