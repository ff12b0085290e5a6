# A compiler with a dialect of its own, which runs Tenure as one of its passes.
cmake_minimum_required(VERSION 3.21)
project(Toy LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG)
if(NOT TARGET Tenure::mlir)
  find_package(Tenure REQUIRED COMPONENTS MLIR)
endif()

list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS} "${PROJECT_BINARY_DIR}")
add_mlir_dialect(Toy toy)

add_executable(toyc toyc.cpp)
add_dependencies(toyc MLIRToyIncGen)
llvm_update_compile_flags(toyc)
target_compile_features(toyc PRIVATE cxx_std_17)
target_link_libraries(toyc PRIVATE Tenure::mlir)
mlir_target_link_libraries(toyc PRIVATE
  MLIRArithDialect MLIRFuncDialect MLIRMemRefDialect MLIRParser MLIRPass)
