# Builds heat.mlir into a program, with an installed Tenure. docs/tutorial.md explains each step.
cmake_minimum_required(VERSION 3.20)
project(heat LANGUAGES C)

find_package(Tenure REQUIRED)
find_program(MLIR_OPT NAMES mlir-opt-22 mlir-opt REQUIRED)
find_program(MLIR_TRANSLATE NAMES mlir-translate-22 mlir-translate REQUIRED)
find_program(CLANG NAMES clang-22 clang REQUIRED)

add_custom_command(
  OUTPUT unfreed.mlir
  COMMAND "${MLIR_OPT}" --one-shot-bufferize "${PROJECT_SOURCE_DIR}/heat.mlir" -o unfreed.mlir
  DEPENDS heat.mlir
  VERBATIM)

add_custom_command(
  OUTPUT planned.mlir
  COMMAND Tenure::tenure-opt --tenure-pipeline --verify-memory unfreed.mlir -o planned.mlir
  DEPENDS unfreed.mlir Tenure::tenure-opt
  VERBATIM)

add_custom_command(
  OUTPUT heat.o
  COMMAND "${MLIR_OPT}" planned.mlir --convert-linalg-to-loops --expand-strided-metadata
          --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
          -o lowered.mlir
  COMMAND "${MLIR_TRANSLATE}" --mlir-to-llvmir lowered.mlir -o heat.ll
  COMMAND "${CLANG}" -O2 -fPIC -Wno-override-module -c heat.ll -o heat.o
  DEPENDS planned.mlir
  BYPRODUCTS lowered.mlir heat.ll
  VERBATIM)

add_executable(heat main.c heat.o)
