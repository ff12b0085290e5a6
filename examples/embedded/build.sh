#!/bin/sh
# usage: build.sh FOLDER
# Builds cnn.mlir for a Cortex-M4, as cnn-arm.o with its header cnn.h. It also builds `compare`,
# which runs the same code on this machine against the unplanned network. See docs/embedded.md.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"

# With `dynamic`, the width of an index comes from the module's data layout.
lower() {
    mlir-opt-22 "$1.mlir" --convert-linalg-to-loops --expand-strided-metadata --lower-affine \
        --convert-scf-to-cf --convert-to-llvm=dynamic --reconcile-unrealized-casts -o "$1-llvm.mlir"
    mlir-translate-22 --mlir-to-llvmir "$1-llvm.mlir" -o "$1.ll"
}

mlir-opt-22 "$here/cnn.mlir" -o buffers.mlir \
    --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map'
tenure-opt buffers.mlir --tenure-pipeline='heap=none' -o cnn.mlir
tenure header cnn.mlir -o cnn.h
lower cnn

target=thumbv7em-none-eabihf
opt-22 -Os -mtriple=$target -mcpu=cortex-m4 cnn.ll -o cnn-arm.bc
llc-22 -filetype=obj cnn-arm.bc -o cnn-arm.o

# The unplanned network calls malloc, so its indices must be as wide as this machine's pointers.
sed -e 's/@classify/@unplanned/' -e 's/index = 32/index = 64/' buffers.mlir |
    mlir-opt-22 --buffer-deallocation-pipeline -o unplanned.mlir
tenure header unplanned.mlir -o unplanned.h
lower unplanned

libraries=$(llvm-config-22 --libdir)
clang-22 -O2 -Wno-override-module -I. "$here/compare.c" cnn.ll unplanned.ll -o compare \
    -L"$libraries" -Wl,-rpath,"$libraries" -lmlir_c_runner_utils
