// A function of the same name in another module has no part in an entry point's figures.
module @other {
  func.func @shallow() {
    %a = memref.alloca() : memref<4096xi8>
    return
  }
}

func.func private @small() {
  %a = memref.alloca() : memref<128xi8>
  return
}

func.func private @large() {
  %a = memref.alloca() : memref<256xi8>
  call @small() : () -> ()
  return
}

func.func @deep() {
  %a = memref.alloca() : memref<64xi8>
  call @small() : () -> ()
  call @large() : () -> ()
  return
}

func.func @shallow() {
  return
}

func.func @unbounded(%n: index, %odd: memref<2x!my.type<"*/ /*">>) {
  %a = memref.alloca(%n) : memref<?xi8>
  return
}
