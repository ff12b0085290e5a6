# Tenure::mlir, a library with the passes, and TenurePlugin, which mlir-opt loads. Both are built
# against the MLIR that find_package finds. This folder is part of Tenure's build with TENURE_PLUGIN,
# and of a user's with find_package(Tenure COMPONENTS MLIR). Once installed, it also builds alone.
cmake_minimum_required(VERSION 3.21)
project(TenurePlugin LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT TARGET Tenure::static)
  find_package(Tenure REQUIRED HINTS "${PROJECT_SOURCE_DIR}/../../..")
endif()
# In LLVM's own build, the targets are there already.
if(NOT TARGET MLIRPass)
  find_package(MLIR REQUIRED CONFIG)
endif()

# Tenure's own settings are for C.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Reading MLIR's headers takes most of the time, so the files are compiled as one.
file(GLOB sources CONFIGURE_DEPENDS lib/*.cpp)
add_library(tenure-mlir-objects OBJECT ${sources})
set_target_properties(tenure-mlir-objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_library(TenurePlugin MODULE Plugin.cpp $<TARGET_OBJECTS:tenure-mlir-objects>)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
foreach(target tenure-mlir-objects TenurePlugin)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_include_directories(${target} PRIVATE include)
  target_include_directories(${target} SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE ${llvm_definitions} -Wall -Wextra
    $<$<BOOL:${TENURE_WERROR}>:-Werror> $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
    $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>)
  target_link_libraries(${target} PRIVATE Tenure::static)
endforeach()

# The plugin takes MLIR from the program that loads it, so that there is only one copy.
set_target_properties(TenurePlugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
target_link_options(TenurePlugin PRIVATE
  "$<IF:$<PLATFORM_ID:Darwin>,LINKER:-undefined$<COMMA>dynamic_lookup,LINKER:--exclude-libs=ALL>")

add_library(tenure-mlir STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tenure-mlir-objects>)
add_library(Tenure::mlir ALIAS tenure-mlir)
target_include_directories(tenure-mlir INTERFACE include)
if(MLIR_LINK_MLIR_DYLIB)
  target_link_libraries(tenure-mlir PRIVATE Tenure::static MLIR LLVM)
else()
  target_link_libraries(tenure-mlir PRIVATE Tenure::static MLIRArithDialect MLIRAsmParser
    MLIRBufferizationDialect MLIRControlFlowDialect MLIRFuncDialect MLIRLinalgDialect
    MLIRLLVMDialect MLIRMemRefDialect MLIRPass MLIRSCFDialect MLIRUBDialect)
endif()
