// What each program from linked_programs.py has beside its random functions.
func.func private @submit(memref<?xi64>)
func.func private @finish() -> i64
func.func private @duplicate(memref<?xi64>) -> memref<?xi64>
func.func private @misalignment(memref<?xi64> {llvm.nocapture}) -> i64
func.func private @call_back(memref<?xi64>) -> i64
func.func private @usleep(i32) -> i32
memref.global @negative : memref<index> = dense<-3>

// outside.mlir replaces these two, so nothing that their bodies do is true of a call.
func.func @hook(%m: memref<?xi64>) attributes {llvm.linkage = #llvm.linkage<weak>} {
  return
}
func.func @weak_result(%m: memref<?xi64>) -> memref<?xi64> attributes {llvm.linkage = #llvm.linkage<weak>} {
  return %m : memref<?xi64>
}

// outside.mlir calls this.
func.func VISIBILITY @exported(%m: memref<?xi64>) -> memref<?xi64> {
  %heads = func.call @flip() : () -> i1
  %result = scf.if %heads -> memref<?xi64> {
    %c2 = arith.constant 2 : index
    %sum = func.call @sum(%m) : (memref<?xi64>) -> i64
    %new = memref.alloc(%c2) : memref<?xi64>
    func.call @fill(%new, %sum) : (memref<?xi64>, i64) -> ()
    scf.yield %new : memref<?xi64>
  } else {
    scf.yield %m : memref<?xi64>
  }
  return %result : memref<?xi64>
}

func.func private @wrapped_submit(%m: memref<?xi64>) {
  func.call @submit(%m) : (memref<?xi64>) -> ()
  return
}
func.func private @wrapped_finish() -> i64 {
  %x = func.call @finish() : () -> i64
  return %x : i64
}

func.func private @fill(%m: memref<?xi64>, %first: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %m, %c0 : memref<?xi64>
  scf.for %i = %c0 to %size step %c1 {
    %step = arith.index_cast %i : index to i64
    %x = arith.addi %first, %step : i64
    memref.store %x, %m[%i] : memref<?xi64>
  }
  return
}
func.func private @sum(%m: memref<?xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %size = memref.dim %m, %c0 : memref<?xi64>
  %total = scf.for %i = %c0 to %size step %c1 iter_args(%sum = %zero) -> i64 {
    %x = memref.load %m[%i] : memref<?xi64>
    %next = arith.addi %sum, %x : i64
    scf.yield %next : i64
  }
  return %total : i64
}

// Sometimes moves the list to a larger buffer, and so ends the caller's.
func.func private @grow(%list: memref<?xi64>) -> memref<?xi64> {
  %heads = func.call @flip() : () -> i1
  %result = scf.if %heads -> memref<?xi64> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %sum = func.call @sum(%list) : (memref<?xi64>) -> i64
    %size = memref.dim %list, %c0 : memref<?xi64>
    %more = arith.addi %size, %c1 : index
    %larger = memref.realloc %list(%more) : memref<?xi64> to memref<?xi64>
    memref.store %sum, %larger[%size] : memref<?xi64>
    scf.yield %larger : memref<?xi64>
  } else {
    scf.yield %list : memref<?xi64>
  }
  return %result : memref<?xi64>
}
func.func private @wrapped_grow(%list: memref<?xi64>) -> memref<?xi64> {
  %result = func.call @grow(%list) : (memref<?xi64>) -> memref<?xi64>
  return %result : memref<?xi64>
}

// A result that can become an out-parameter, and one that can be dropped.
func.func private @made(%first: i64) -> memref<4xi64> {
  %new = memref.alloc() : memref<4xi64>
  %any = memref.cast %new : memref<4xi64> to memref<?xi64>
  func.call @fill(%any, %first) : (memref<?xi64>, i64) -> ()
  return %new : memref<4xi64>
}
func.func private @same(%m: memref<?xi64>) -> memref<?xi64> {
  return %m : memref<?xi64>
}

// Only the last frame has buffers. The stack could not hold them in every frame.
func.func private @descend(%depth: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %is_last = arith.cmpi eq, %depth, %c0 : index
  %found = scf.for %i = %c0 to %c2 step %c1 iter_args(%old = %zero) -> i64 {
    %new = scf.if %is_last -> i64 {
      %slot = memref.alloca() : memref<1024xi64>
      %small = memref.alloc() : memref<128xi64>
      %a = memref.cast %slot : memref<1024xi64> to memref<?xi64>
      %b = memref.cast %small : memref<128xi64> to memref<?xi64>
      func.call @fill(%a, %old) : (memref<?xi64>, i64) -> ()
      %x = func.call @sum(%a) : (memref<?xi64>) -> i64
      func.call @fill(%b, %x) : (memref<?xi64>, i64) -> ()
      %y = func.call @sum(%b) : (memref<?xi64>) -> i64
      scf.yield %y : i64
    } else {
      scf.yield %old : i64
    }
    scf.yield %new : i64
  }
  %result = scf.if %is_last -> i64 {
    scf.yield %found : i64
  } else {
    %less = arith.subi %depth, %c1 : index
    %x = func.call @descend(%less) : (index) -> i64
    scf.yield %x : i64
  }
  return %result : i64
}

func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  affine.for %run = 0 to 2 {
    func.call @top() : () -> ()
  }
  %sum = func.call @mix(%zero) : (i64) -> i64
  return %sum : i64
}
