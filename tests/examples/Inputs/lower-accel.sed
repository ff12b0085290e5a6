# Turns the accel dialect into plain MLIR. The queue is a hash of all that has been pushed, in order.
s/accel\.alloc( in "\w+")? ?/memref.alloc/
s/accel\.free (%\w+)( in "\w+")?/memref.dealloc \1/
s/accel\.(copy|load|store)/memref.\1/
s/accel\.(for|yield)/scf.\1/
s/accel\.window (%\w+\[%\w+\])( : .* to memref<([0-9]+))/memref.subview \1 [\3] [1]\2/
s/accel\.push (%\w+)/func.call @push(\1) : (i64) -> ()/
s/accel\.status/func.call @status() : () -> i64/
/func\.func @main/i\
memref.global "private" @queue : memref<i64> = dense<0>\
func.func private @status() -> i64 {\
  %queue = memref.get_global @queue : memref<i64>\
  %hash = memref.load %queue[] : memref<i64>\
  return %hash : i64\
}\
func.func private @push(%word: i64) {\
  %queue = memref.get_global @queue : memref<i64>\
  %old = memref.load %queue[] : memref<i64>\
  %factor = arith.constant 31 : i64\
  %scaled = arith.muli %old, %factor : i64\
  %new = arith.addi %scaled, %word : i64\
  memref.store %new, %queue[] : memref<i64>\
  return\
}
