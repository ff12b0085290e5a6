// A line that was right three times may be wrong the fourth, in another place or with other values.
// RUN: %expect-errors %s

module {
  memref.global @g : memref<f32>
  func.func @f() {
    %a = memref.get_global @g : memref<f32>
    %b = memref.get_global @g : memref<f32>
    %c = memref.get_global @g : memref<f32>
    %d = memref.get_global @g : memref<f32>
    %e = memref.get_global @g : memref<f32>
    return
  }
}
module {
  func.func @f() {
    // expected-error @+1 {{refers to '@g', which is not defined}}
    %a = memref.get_global @g : memref<f32>
    %b = memref.get_global @g : memref<f32>
    return
  }
}

// -----

func.func @f(%x: i32, %y: i64) {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  %c = arith.addi %x, %x : i32
  // expected-error @+1 {{'%y' is used as 'i32', but has type 'i64'}}
  %d = arith.addi %x, %y : i32
  %e = arith.addi %x, %x : i32
  return
}
