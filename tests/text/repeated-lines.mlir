// A line that repeats is recognised by its outline. Each run below ends with one that only looks alike.
// RUN: %roundtrip %s

func.func @one_value_twice(%m: memref<4x4xf32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %a = affine.load %m[%i, %j] : memref<4x4xf32>
      %b = affine.load %m[%i, %j] : memref<4x4xf32>
      %c = affine.load %m[%j, %i] : memref<4x4xf32>
      %d = affine.load %m[%j, %i] : memref<4x4xf32>
      %e = affine.load %m[%i, %i] : memref<4x4xf32>
      %f = affine.load %m[%j, %i] : memref<4x4xf32>
    }
  }
  return
}

func.func @longer_lines(%x: i1, %y: i16) {
  %a = arith.extui %x : i1 to i3
  %b = arith.extui %x : i1 to i3
  %c = arith.extui %x : i1 to i3
  %d = arith.extui %x : i1 to i3
  %e = arith.extui %x : i1 to i32
  %f = arith.extui %x : i1 to i3 loc("a":1:2)
  %g = arith.extui %x : i1 to i3 loc("b":3:4)
  %h = arith.extui %x : i1 to i3 loc("c":5:6)
  %i = arith.extui %x : i1 to i3 // a comment
  return
}

func.func @syntax_that_goes_on(%x: f32) {
  scf.execute_region {
    scf.yield
  }
  scf.execute_region {
    scf.yield
  }
  scf.execute_region {
    scf.yield
  }
  %r = scf.execute_region -> f32 {
    scf.yield
      %x : f32
  }
  return
}

func.func private @pair() -> (i32, i32)
func.func @sigils_in_strings(%c: i1, %d: i1) {
  cf.assert %c, "100%a"
  cf.assert %c, "100%a"
  cf.assert %d, "100%b"
  cf.assert %c, "100%d"
  cf.assert %c, "100%e"
  %p:2 = call @pair() : () -> (i32, i32)
  %a = arith.subi %p#0, %p#1 : i32
  %b = arith.subi %p#0, %p#1 : i32
  %e = arith.subi %p#1, %p#0 : i32
  %f = arith.subi %a, %a : i32
  %g = arith.subi %b, %p#1 : i32
  return
}

func.func @uses_before_definitions() {
  cf.br ^late
^early:
  %a = arith.addi %x, %y : i32
  %b = arith.addi %x, %y : i32
  %c = arith.addi %y, %x : i32
  %d = arith.addi %y, %x : i32
  return
^late:
  %x = arith.constant 1 : i32
  %y = arith.constant 2 : i32
  cf.br ^early
}
