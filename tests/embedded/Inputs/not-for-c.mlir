// CHECK: :[[@LINE+1]]:1: error: C cannot call this function: its name must start with a letter
func.func @"a(); /*"() { return }

// CHECK: :[[@LINE+1]]:1: error: {{.*}} its name is reserved
func.func @switch() { return }

// CHECK: :[[@LINE+1]]:1: error: {{.*}} its name is reserved
func.func @int32_t() { return }

func.func @f() { return }
// CHECK: :[[@LINE+1]]:1: error: {{.*}} the header needs the name 'f_ARENA_SIZE' twice
func.func @f_ARENA_SIZE() { return }

// CHECK: :[[@LINE+1]]:1: error: {{.*}} returns a memref or several values; give it llvm.emit_c_interface
func.func @pair(%x: i32) -> (i32, i32) { return %x, %x : i32, i32 }

// CHECK: :[[@LINE+1]]:1: error: {{.*}} C has no type that is passed as 'vector<4xf32>' is
func.func @lanes(%x: vector<4xf32>) { return }

// CHECK: :[[@LINE+1]]:1: error: {{.*}} 'memref<4xf32, 3>' has a memory space
func.func @far(%x: memref<4xf32, 3>) { return }

// CHECK: :[[@LINE+1]]:1: error: {{.*}} 'llvm.byval' changes how an argument is passed
func.func @copied(%x: !llvm.ptr {llvm.byval = i32}) { return }
