// A C program calls each entry point through the header, which C++ reads too.
// RUN: rm -rf %t && mkdir %t
// RUN: tenure-opt %s --tenure-pipeline='heap=none arena=argument' -o %t/planned.mlir
// RUN: %tenure header %t/planned.mlir -o %t/entries.h && FileCheck %s < %t/entries.h
// RUN: mlir-opt %t/planned.mlir --convert-linalg-to-loops --convert-scf-to-cf --convert-to-llvm \
// RUN:   --reconcile-unrealized-casts | mlir-translate --mlir-to-llvmir -o %t/entries.ll
// RUN: clang -std=c11 -Wall -Wextra -pedantic -Werror -Wno-override-module -I %t \
// RUN:   -x c %S/Inputs/call-entries.c.in -x ir %t/entries.ll -o %t/call && %t/call
// RUN: clang -x c++ -Wall -Wextra -pedantic -Werror -fsyntax-only %t/entries.h

// RUN: tenure-opt %s --tenure-pipeline=heap=none | %tenure header | FileCheck %s --check-prefix=GLOBAL
// RUN: %tenure header --allow-unregistered-dialect %S/Inputs/stacks.mlir | FileCheck %s --check-prefix=STACK
// RUN: not %tenure header %S/Inputs/not-for-c.mlir 2>&1 | FileCheck %S/Inputs/not-for-c.mlir

// STACK:     #define deep_STACK_SLOTS_SIZE 448
// STACK:     #define shallow_STACK_SLOTS_SIZE 0
// Text from the file cannot end a comment.
// STACK:     'memref<2x!my.type<"*_ _*">>'
// STACK:     No bound on its stack slots is known.
// STACK-NOT: #define unbounded_STACK_SLOTS_SIZE

func.func private @scramble(memref<4096xi32>)

func.func private @first_of_scrambled(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %work = memref.alloc() {alignment = 256} : memref<4096xi32>
  linalg.fill ins(%x : i32) outs(%work : memref<4096xi32>)
  call @scramble(%work) : (memref<4096xi32>) -> ()
  %y = memref.load %work[%c0] : memref<4096xi32>
  return %y : i32
}

// CHECK-NOT: first_of_scrambled
// CHECK:      out1 is
// CHECK-NEXT:   It receives a result
// CHECK-NEXT:   It must overlap no other argument and no global.
// CHECK-NEXT:   It must be aligned to 256 bytes.
// CHECK:      void _mlir_ciface_spread(
// CHECK:      #define spread_ARENA_SIZE 16384
// CHECK-NEXT: #define spread_ARENA_ALIGNMENT 256
// GLOBAL:      Its arena is in static memory
// GLOBAL:      #define spread_ARENA_SIZE 16384
// GLOBAL-NEXT: #define spread_ARENA_ALIGNMENT 256
// GLOBAL:      #define corner_ARENA_SIZE 0
func.func @spread(%x: i32) -> memref<3xi32> attributes {llvm.emit_c_interface} {
  %y = call @first_of_scrambled(%x) : (i32) -> i32
  %all = memref.alloc() : memref<3xi32>
  linalg.fill ins(%y : i32) outs(%all : memref<3xi32>)
  return %all : memref<3xi32>
}

func.func @corner(%grid: memref<?x?xf64, strided<[?, ?], offset: ?>>, %i: index) -> f64 {
  %x = memref.load %grid[%i, %i] : memref<?x?xf64, strided<[?, ?], offset: ?>>
  return %x : f64
}

func.func @several(%cell: memref<i8>, %any: memref<*xf32>, %p: !llvm.ptr) -> (i8, index, !llvm.ptr)
    attributes {llvm.emit_c_interface} {
  %x = memref.load %cell[] : memref<i8>
  %rank = memref.rank %any : memref<*xf32>
  return %x, %rank, %p : i8, index, !llvm.ptr
}

// CHECK: Only the low 8 bits of its result count.
func.func @twice(%x: i8) -> i8 {
  %y = arith.addi %x, %x : i8
  return %y : i8
}
