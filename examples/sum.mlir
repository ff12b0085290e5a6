// A local variable as a simple front end emits it: in a stack slot, which --mem2reg removes.
func.func @sum(%x: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %sum = memref.alloca() : memref<i32>
  memref.store %zero, %sum[] : memref<i32>
  scf.for %i = %c0 to %n step %c1 {
    %old = memref.load %sum[] : memref<i32>
    %new = arith.addi %old, %x : i32
    memref.store %new, %sum[] : memref<i32>
  }
  %total = memref.load %sum[] : memref<i32>
  return %total : i32
}
