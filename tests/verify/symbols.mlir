// RUN: %expect-errors %s

func.func private @f()
// expected-error @+1 {{redefinition of symbol named 'f'}}
func.func private @f(i32)

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{refers to '@nowhere', which is not defined}}
  call @nowhere() : () -> ()
  return
}

// -----

func.func private @outer()
module {
  func.func @f() {
    // expected-error @+1 {{refers to '@outer', which is not defined}}
    call @outer() : () -> ()
    return
  }
}

// -----

module @m {}
func.func @f() {
  // expected-error @+1 {{calls '@m', which is not a function}}
  call @m() : () -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{passes 'i1' as value #0 to its callee, which takes 'i32'}}
  call @f(%c, %c) : (i1, i1) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{its parent must be a symbol table}}
  func.func private @inner()
  return
}

// -----

// expected-error @+1 {{visibility must be public, private or nested}}
"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "shy"}> ({}) : () -> ()
