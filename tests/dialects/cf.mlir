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

// -----

// MLIR cannot read a result number in the custom form of a default's operands.
func.func @packed_default(%flag: i32, %a: i32) {
  %pair:2 = arith.mulsi_extended %a, %a : i32
  "cf.switch"(%flag, %pair#1)[^done] <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 1, 0>}> : (i32, i32) -> ()
^done(%x: i32):
  return
}

func.func @boolean_cases(%bit: i1, %flag: i32) {
  cf.switch %bit : i1, [default: ^next, true: ^done]
^next:
  cf.switch %flag : i32, [default: ^done, false: ^done, true: ^next]
^done:
  return
}
