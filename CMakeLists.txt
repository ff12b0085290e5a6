cmake_minimum_required(VERSION 3.20)
project(tenure VERSION 0.1.0 LANGUAGES C DESCRIPTION "The memory middle end for MLIR")

option(TENURE_CHECKED "Keep assertions, and verify the IR after every pass" OFF)
option(TENURE_SANITIZE "Build with ASan and UBSan" OFF)
option(TENURE_SANITIZE_THREADS "Build with TSan" OFF)
option(TENURE_COVERAGE "Count the lines that run, for gcov" OFF)
option(TENURE_FUZZ "Build the libFuzzer targets, which need clang" OFF)
option(TENURE_WERROR "Make warnings errors" OFF)
option(TENURE_TESTS "Build the test programs, which need cmocka" ${TENURE_CHECKED})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_compile_definitions(_XOPEN_SOURCE=700 TENURE_CHECKED=$<BOOL:${TENURE_CHECKED}>)
add_compile_options(-Wall -Wextra -Wshadow -Wmissing-prototypes
  $<$<BOOL:${TENURE_WERROR}>:-Werror> $<$<BOOL:${TENURE_CHECKED}>:-UNDEBUG>)
if(TENURE_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(TENURE_SANITIZE_THREADS)
  add_compile_options(-g -O1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()
if(TENURE_COVERAGE)
  add_compile_options(--coverage -fprofile-update=atomic)
  add_link_options(--coverage)
endif()
if(TENURE_FUZZ)
  add_compile_options(-O1 -fsanitize=fuzzer-no-link)
  add_compile_definitions(TENURE_FUZZ)
endif()

# The code is many small functions in many files, which gains much from inlining across them.
include(CheckIPOSupported)
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB dialect_files CONFIGURE_DEPENDS dialects/*.ops)
add_custom_command(
  OUTPUT dialect_files.c
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/dialects" -DOUTPUT=dialect_files.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_dialects.cmake"
  DEPENDS ${dialect_files} cmake/embed_dialects.cmake
  VERBATIM)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(tenure ${library_sources} dialect_files.c)
target_include_directories(tenure PUBLIC include PRIVATE src)
target_include_directories(tenure SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(tenure PRIVATE TENURE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tenure PRIVATE Threads::Threads)

file(GLOB common_sources CONFIGURE_DEPENDS tools/common/*.c)
add_library(tool-common OBJECT ${common_sources})
target_include_directories(tool-common PUBLIC tools)
target_link_libraries(tool-common PUBLIC tenure Threads::Threads)

file(GLOB opt_sources CONFIGURE_DEPENDS tools/opt/*.c)
add_executable(tenure-opt ${opt_sources})
target_link_libraries(tenure-opt PRIVATE tool-common)

file(GLOB page_files CONFIGURE_DEPENDS tools/tenure/page/*)
add_custom_command(
  OUTPUT page_files.c
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/tools/tenure/page" -DOUTPUT=page_files.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake"
  DEPENDS ${page_files} cmake/embed_page.cmake
  VERBATIM)

# The library already has the target name `tenure`.
file(GLOB command_sources CONFIGURE_DEPENDS tools/tenure/*.c tools/import/*.c)
add_executable(tenure-tool ${command_sources} page_files.c)
set_target_properties(tenure-tool PROPERTIES OUTPUT_NAME tenure)
target_include_directories(tenure-tool SYSTEM PRIVATE "${JANSSON_INCLUDE_DIR}" "${CSV_INCLUDE_DIR}")
target_link_libraries(tenure-tool PRIVATE tool-common "${JANSSON_LIBRARY}" "${CSV_LIBRARY}")

if(TENURE_TESTS)
  add_subdirectory(tests)
endif()
if(TENURE_TESTS OR TENURE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
