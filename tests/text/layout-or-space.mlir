// A lone attribute of an unknown dialect may be a memref's layout or its memory space.

// DEFINE: %{opt} = tenure-opt %s --allow-unregistered-dialect
// RUN: %{opt} | FileCheck %s --check-prefix=READ
// RUN: %{opt} --buffer-deallocation-pipeline -o %t
// RUN: FileCheck %s --check-prefix=FREED --implicit-check-not=memory_space_cast < %t
// RUN: %tenure check --strict --allow-unregistered-dialect %t
// RUN: %{opt} --cse | FileCheck %s --check-prefix=CSE
// RUN: %{opt} --buffer-results-to-out-params | FileCheck %s --check-prefix=OUT

// With the attribute as a real layout, the output must still be valid.
// RUN: sed 's/#tile.blocked<2>/strided<[2]>/g' %t | mlir-opt-22 -o /dev/null

// A dialect that MLIR has, or a definition file, settles that it is a space.
// RUN: sed 's/#tile.blocked<2>/#gpu.address_space<global>/g' %s | not tenure-opt 2>&1 | FileCheck %s --check-prefix=SPACE
// RUN: printf 'tenure-ops 1\nresource near in heap space "#tile.blocked<1>" free memref.dealloc\n' > %t.ops
// RUN: not %{opt} --load-dialect=%t.ops 2>&1 | FileCheck %s --check-prefix=SPACE
// SPACE: error: {{.*}}needs one memory space

// READ: @spelled_twice(%m: memref<4xf32, #tile.blocked<2>>) -> f32
func.func @spelled_twice(%m: memref<4xf32, #tile.blocked<2>, 0>) -> f32 {
  %i = arith.constant 0 : index
  %x = memref.load %m[%i] : memref<4xf32, #tile.blocked<2>>
  return %x : f32
}

func.func private @show(memref<*xf32>)

// FREED-LABEL: @merged
// FREED: memref.dealloc
func.func @merged(%c: i1) {
  %m = scf.if %c -> memref<*xf32> {
    %a = memref.alloc() : memref<4xf32, #tile.blocked<2>>
    %any = memref.cast %a : memref<4xf32, #tile.blocked<2>> to memref<*xf32>
    scf.yield %any : memref<*xf32>
  } else {
    %b = memref.alloc() : memref<4xf32>
    %any = memref.cast %b : memref<4xf32> to memref<*xf32>
    scf.yield %any : memref<*xf32>
  }
  func.call @show(%m) : (memref<*xf32>) -> ()
  return
}

// Under a layout, element 1 may be anywhere, so the store may change what the view holds.
// CSE-LABEL: @places
// CSE: %[[X:.*]] = memref.load %cell
// CSE: return %[[X]]
func.func @places(%m: memref<4xf32, #tile.blocked<2>>, %old: f32, %new: f32) -> f32 {
  %one = arith.constant 1 : index
  %any = memref.cast %m : memref<4xf32, #tile.blocked<2>> to memref<4xf32, strided<[?]>>
  %cell = memref.reinterpret_cast %any to offset: [2], sizes: [], strides: []
      : memref<4xf32, strided<[?]>> to memref<f32, strided<[], offset: 2>>
  memref.store %old, %cell[] : memref<f32, strided<[], offset: 2>>
  memref.store %new, %m[%one] : memref<4xf32, #tile.blocked<2>>
  %x = memref.load %cell[] : memref<f32, strided<[], offset: 2>>
  return %x : f32
}

// A caller can allocate that very type, whichever the attribute is.
// OUT: @made(%{{.*}}: memref<4xf32, #tile.blocked<2>>) {
func.func private @made() -> memref<4xf32, #tile.blocked<2>> {
  %m = memref.alloc() : memref<4xf32, #tile.blocked<2>>
  return %m : memref<4xf32, #tile.blocked<2>>
}
