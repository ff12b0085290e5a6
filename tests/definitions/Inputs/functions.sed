# Gives the declared functions bodies that do what functions.ops says.
s/^func.func private @make.*/& { %m = memref.alloc() : memref<4xi64> return %m : memref<4xi64> }/
s/^func.func private @tail.*/& { %t = memref.subview %m[2] [2] [1] : memref<4xi64> to !tail return %t : !tail }/
s/^func.func private @destroy.*/& { memref.dealloc %m : memref<4xi64> return }/
s/^func.func private @table.*/& { %g = memref.get_global @g : memref<4xi64> return %g : memref<4xi64> }/
s/@(tail|destroy)\((%m: )?memref<4xi64>\)(.*\{)/@\1(%m: memref<4xi64>)\3/
