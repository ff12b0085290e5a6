// RUN: %roundtrip %s

func.func @branches(%c: i1, %x: i32, %y: f32) {
  cf.assert %c, "a \"quoted\" reason" {tag}
  cf.br ^both(%x, %y : i32, f32) {tag}
^both(%a: i32, %b: f32):
  cf.cond_br %c, ^one(%a : i32), ^exit
^one(%k: i32):
  cf.cond_br %c weights([90, 10]), ^both(%k, %b : i32, f32), ^one(%x : i32)
^exit:
  return
}

func.func @switches(%flag: i32, %bit: i1, %byte: i8, %wide: i64) {
  cf.switch %flag : i32, [
    default: ^bit(%flag : i32),
    -1: ^exit,
    7: ^bit(%flag : i32)
  ] {tag}
^bit(%k: i32):
  cf.switch %bit : i1, [default: ^byte, 0: ^exit, 1: ^byte]
^byte:
  cf.switch %byte : i8, [default: ^wide, 255: ^exit]
^wide:
  cf.switch %wide : i64, [default: ^none, -9223372036854775808: ^exit, 3: ^exit]
^none:
  cf.switch %flag : i32, [default: ^exit]
^exit:
  return
}
