# A profile-guided build. A first tenure-opt, in training/, counts its branches while it runs the
# benchmarks' inputs. The real one is then compiled with those counts, again after any change.

# GCC names each file of counts after its object, so both builds leave out their own folder.
if(TENURE_COUNTS)
  add_compile_options("-fprofile-generate=${TENURE_COUNTS}" "-fprofile-prefix-path=${PROJECT_BINARY_DIR}")
  add_link_options(-fprofile-generate)
  return()
endif()
if(NOT (TENURE_PROFILE AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND
        CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 11))
  return()
endif()

find_package(Python3 3.9 QUIET)
if(NOT Python3_FOUND)
  return()
endif()

cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
set(training "${PROJECT_BINARY_DIR}/training")
file(GLOB_RECURSE compiled CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE included CONFIGURE_DEPENDS include/*.h src/*.h)
add_custom_command(
  OUTPUT "${training}/done"
  COMMAND "${CMAKE_COMMAND}" -S "${PROJECT_SOURCE_DIR}" -B "${training}" --log-level=WARNING
          -G "${CMAKE_GENERATOR}" "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}"
          "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS}" "-DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}"
          -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=OFF -DCMAKE_RULE_MESSAGES=OFF
          -DCMAKE_TARGET_MESSAGES=OFF -DTENURE_INSTALL=OFF "-DTENURE_COUNTS=${training}/counts"
  COMMAND "${CMAKE_COMMAND}" -E env MAKEFLAGS=--no-print-directory
          "${CMAKE_COMMAND}" --build "${training}" --parallel ${jobs} --target tenure-opt
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${training}/counts"
  COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/bench/train.py" "${training}/bin/tenure-opt"
  COMMAND "${CMAKE_COMMAND}" -E touch "${training}/done"
  DEPENDS ${compiled} ${included} bench/train.py bench/workloads.py
  VERBATIM)

# Code that the training misses, such as the checker, is still compiled for speed.
set_source_files_properties(${compiled} PROPERTIES
  OBJECT_DEPENDS "${training}/done"
  COMPILE_OPTIONS "-fprofile-use=${training}/counts;-fprofile-prefix-path=${PROJECT_BINARY_DIR};-fprofile-partial-training;-Wno-missing-profile")
