// The other file of each program from linked_programs.py. No pass sees it, so it frees by hand.
memref.global "private" @queue : memref<4096xmemref<?xi64>> = uninitialized
memref.global "private" @queued : memref<index> = dense<0>

// Keeps the buffer until @finish.
func.func @submit(%m: memref<?xi64>) {
  %one = arith.constant 1 : index
  %queue = memref.get_global @queue : memref<4096xmemref<?xi64>>
  %queued = memref.get_global @queued : memref<index>
  %count = memref.load %queued[] : memref<index>
  memref.store %m, %queue[%count] : memref<4096xmemref<?xi64>>
  %more = arith.addi %count, %one : index
  memref.store %more, %queued[] : memref<index>
  return
}

// Reads and writes every buffer that has been submitted.
func.func @finish() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %queue = memref.get_global @queue : memref<4096xmemref<?xi64>>
  %queued = memref.get_global @queued : memref<index>
  %count = memref.load %queued[] : memref<index>
  %total = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %zero) -> i64 {
    %m = memref.load %queue[%i] : memref<4096xmemref<?xi64>>
    %x = memref.load %m[%c0] : memref<?xi64>
    func.call @hook(%m) : (memref<?xi64>) -> ()
    %next = arith.addi %sum, %x : i64
    scf.yield %next : i64
  }
  memref.store %c0, %queued[] : memref<index>
  return %total : i64
}

// This and the next replace weak functions of the program.
func.func @hook(%m: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 17 : i64
  %old = memref.load %m[%c0] : memref<?xi64>
  %new = arith.addi %old, %step : i64
  memref.store %new, %m[%c0] : memref<?xi64>
  return
}

func.func @weak_result(%m: memref<?xi64>) -> memref<?xi64> {
  %copy = func.call @duplicate(%m) : (memref<?xi64>) -> memref<?xi64>
  return %copy : memref<?xi64>
}

func.func @duplicate(%m: memref<?xi64>) -> memref<?xi64> {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi64>
  %copy = memref.alloc(%size) : memref<?xi64>
  memref.copy %m, %copy : memref<?xi64> to memref<?xi64>
  return %copy : memref<?xi64>
}

// How far the buffer is from the alignment that malloc gives.
func.func @misalignment(%m: memref<?xi64>) -> i64 {
  %sixteen = arith.constant 16 : index
  %address = memref.extract_aligned_pointer_as_index %m : memref<?xi64> -> index
  %rest = arith.remui %address, %sixteen : index
  %result = arith.index_cast %rest : index to i64
  return %result : i64
}

func.func private @exported(memref<?xi64>) -> memref<?xi64>

// Calls into the program. The ABI makes the result ours to free, once the program is deallocated.
func.func @call_back(%m: memref<?xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %owns = arith.constant OWNS
  %result = func.call @exported(%m) : (memref<?xi64>) -> memref<?xi64>
  %x = memref.load %result[%c0] : memref<?xi64>
  scf.if %owns {
    memref.dealloc %result : memref<?xi64>
  }
  return %x : i64
}
