// RUN: %expect-errors %s

// expected-error @+1 {{is not a type of the llvm dialect}}
llvm.func @f(!llvm.pointer)

// -----

// expected-error @+1 {{a number that is not negative}}
llvm.func @f(!llvm.array<-1 x i8>)

// -----

// expected-error @+1 {{expected ')'}}
llvm.func @f(!llvm.func<void (..., i32)>)

// -----

// expected-error @+1 {{at most one result}}
llvm.func @f() -> (i32, i32)

// -----

// expected-error @+1 {{needs an !llvm.func type}}
"llvm.func"() <{function_type = () -> (), sym_name = "f"}> ({}) : () -> ()

// -----

// expected-error @+1 {{may omit its type}}
llvm.mlir.global @g(1 : i32)

// -----

// expected-error @+1 {{both a value and an initializer}}
llvm.mlir.global @g(1 : i32) : i32 {
  %0 = llvm.mlir.zero : i32
  llvm.return %0 : i32
}

// -----

llvm.func @f() {
  // expected-error @+1 {{which is not defined}}
  %0 = llvm.mlir.addressof @missing : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error @+1 {{its function's list of results}}
  llvm.return %i : i32
}

// -----

llvm.func @g(i64)
llvm.func @f(%i: i32) {
  // expected-error @+1 {{to its callee, which takes 'i64'}}
  llvm.call @g(%i) : (i32) -> ()
  llvm.return
}

// -----

llvm.mlir.global @g(1 : i32) : i32
llvm.func @f() {
  // expected-error @+1 {{which is not a function}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{needs a symbol or a pointer to call}}
  "llvm.call"() <{op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 0, 0>}> : () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{each of a bundle's operands needs one type}}
  llvm.call %p() ["a"(%p, %p : !llvm.ptr)] : !llvm.ptr, () -> ()
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32)>) {
  // expected-error @+1 {{does not follow}}
  %0 = llvm.extractvalue %s[1] : !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%a: !llvm.array<2 x i8>) {
  // expected-error @+1 {{has a position that is not inside}}
  %0 = "llvm.extractvalue"(%a) <{position = array<i64: 2>}> : (!llvm.array<2 x i8>) -> i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @+1 {{names no member}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{must fit in 32 bits}}
  %0 = llvm.getelementptr %p[4294967296] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{has 0 dynamic indices, but places for 1}}
  %0 = "llvm.getelementptr"(%p) <{elem_type = i8, rawConstantIndices = array<i32: -2147483648>}> : (!llvm.ptr) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%t: !llvm.token) {
  // expected-error @+1 {{'addr' must be a pointer}}
  %0 = llvm.load %t : !llvm.token -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{but is not atomic}}
  %0 = "llvm.load"(%p) <{syncscope = "agent"}> : (!llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error @+1 {{needs 'i8' to be wider than 'i32'}}
  %0 = llvm.sext %i : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  // expected-error @+1 {{'prob' must be a number of the declared type}}
  %0 = "llvm.intr.expect.with.probability"(%i, %i) <{prob = 1}> : (i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected 'catch' or 'filter'}}
  %0 = llvm.landingpad (%p : !llvm.ptr) : i32
  llvm.return
}

// -----

// expected-error @+1 {{to end with 'llvm.return'}}
llvm.mlir.global @g() : i32 {
  llvm.unreachable
}
