// RUN: %dump-records %S/Inputs/toy.td | %tenure import -o %t.ops
// RUN: FileCheck %s --check-prefix=OPS < %t.ops
// RUN: tenure-opt --load-dialect=%t.ops %s --cse --buffer-deallocation-pipeline | FileCheck %s

// OPS: resource toy.Scratch free toy.give
// OPS: TODO: It allocates on Arena, but the records give no one way to free
// OPS: op bump {
// OPS-NEXT: result buffer: memref
// OPS-NEXT: format
// OPS: writes buffer whole stage 1
// OPS: is effect-free
// OPS: TODO: Its effects are computed in C++. It may do anything.
// OPS: op maybe {
// OPS-NEXT: operand buffer: memref
// OPS-NEXT: format
// OPS: writes anything on toy.Clock
// OPS: reads anything on toy.Clock stage 1000
// OPS: TODO: Its record says that it writes all of 'buffer', but its other parts may limit that.
// OPS: writes buffer{{$}}
// OPS: TODO: It seems to be asynchronous, so its regions may run after it.
// OPS-NOT: recursive

// A resource with one op that frees becomes a pool. Without one, its buffers are left alone.
// CHECK-LABEL: func @pools
// CHECK: toy.maybe %b
// CHECK-NEXT: %v = memref.load %a
// CHECK-NEXT: toy.give %a
// CHECK-NEXT: return
func.func @pools() -> f32 {
  %a = toy.take : memref<f32>
  %b = toy.bump : memref<f32>
  toy.clear %a : memref<f32>
  toy.maybe %b : memref<f32>
  %v = memref.load %a[] : memref<f32>
  return %v : f32
}

// CHECK-LABEL: func @whole_write
// CHECK-NEXT: toy.clear
// CHECK-NEXT: return
func.func @whole_write(%m: memref<f32>, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  toy.clear %m : memref<f32>
  return
}

// An effect on the op as a whole reaches even a buffer that nothing else can see, and so does one
// that C++ adds to those in the record.
// CHECK-LABEL: func @reach
// CHECK: toy.poke
// CHECK-NEXT: %b = memref.load %m
// CHECK: toy.maybe
// CHECK-NEXT: %d = memref.load %n
func.func @reach() -> (f32, f32, f32, f32) {
  %m = memref.alloca() : memref<f32>
  %n = memref.alloca() : memref<f32>
  %a = memref.load %m[] : memref<f32>
  toy.poke %m : memref<f32>
  %b = memref.load %m[] : memref<f32>
  %c = memref.load %n[] : memref<f32>
  toy.maybe %n : memref<f32>
  %d = memref.load %n[] : memref<f32>
  return %a, %b, %c, %d : f32, f32, f32, f32
}

// CHECK-LABEL: func @properties
// CHECK-NEXT: %a = toy.divide %x, %x <{n = 3 : i32}> {note} : i8
// CHECK-NEXT: %b = toy.divide %x, %a : i8
func.func @properties(%x: i8) -> i8 {
  %a = toy.divide %x, %x <{n = 3 : i32}> {note} : i8
  %b = "toy.divide"(%x, %a) <{n = 2 : i32}> : (i8, i8) -> i8
  return %b : i8
}
