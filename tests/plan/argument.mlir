// RUN: tenure-opt %s --plan-memory='arena=argument report=false' --verify-diagnostics > %t
// RUN: mlir-opt-22 %t -o /dev/null
// RUN: FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=memref.dealloc < %t

!m = memref<4xf32>
func.func private @use(!m)

// CHECK-LABEL: @leaf(%x: !m {test.kept}, %arena: memref<16xi8>)
func.func private @leaf(%x: !m {test.kept}) {
  %a = memref.alloc() {alignment = 64} : !m
  memref.copy %x, %a : !m to !m
  memref.dealloc %a : !m
  return
}

// Both calls get the same bytes, beside those of %a, with the alignment that the callee needs.
// CHECK-LABEL: @outer(%arena: memref<32xi8>)
// CHECK:       %[[AT:.*]] = arith.constant 16
// CHECK-NEXT:  %a = memref.view %arena[%[[AT]]]
// CHECK:       call @leaf(%a, %callee_arena)
// CHECK:       call @leaf(%a, %callee_arena{{.+}})
func.func @outer() {
  %a = memref.alloc() : !m
  call @leaf(%a) {arg_attrs = [{test.kept}]} : (!m) -> ()
  call @leaf(%a) : (!m) -> ()
  return
}

// Each thread needs an arena of its own.
// CHECK-LABEL: @parallel(%x: !m)
// CHECK:       memref.alloc() {alignment = 64 : i64} : memref<16xi8>
// CHECK-NEXT:  call @leaf
// CHECK-NEXT:  memref.dealloc
func.func @parallel(%x: !m) {
  scf.forall (%i) in (4) {
    func.call @leaf(%x) : (!m) -> ()
  }
  return
}

// CHECK-LABEL: @recursive(%x: !m)
// CHECK:       %arena = memref.alloc
// CHECK:       memref.dealloc %arena
// expected-warning @+1 {{which cannot be an argument because it is recursive}}
func.func @recursive(%x: !m) {
  call @leaf(%x) : (!m) -> ()
  call @recursive(%x) : (!m) -> ()
  return
}

// CHECK-LABEL: @by_address()
// CHECK:       %arena = memref.alloc
// CHECK:       memref.dealloc %arena
// expected-warning @+1 {{because its address is taken}}
func.func @by_address() attributes {test.entry = @by_address} {
  %a = memref.alloc() : !m
  call @use(%a) : (!m) -> ()
  return
}
