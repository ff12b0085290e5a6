# It catches faults itself, so it is never built with a sanitizer.
add_executable(checked-heap support/heap.c)
set_target_properties(checked-heap PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(checked-heap PRIVATE _DEFAULT_SOURCE)
target_compile_options(checked-heap PRIVATE -fno-sanitize=all)
# The programs that it loads call the math library.
target_link_options(checked-heap PRIVATE -fno-sanitize=all LINKER:--no-as-needed)
target_link_libraries(checked-heap PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_library(test-fixture unit/fixture.c unit/sample.c)
target_include_directories(test-fixture PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test-fixture PUBLIC tenure-static "${CMOCKA_LIBRARY}")

# unit/NAME.c becomes test-NAME, which lit runs from the file's first line.
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_sources EXCLUDE REGEX "/(fixture|sample)\\.c$")
foreach(source IN LISTS unit_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(test-${name} "${source}")
  target_link_libraries(test-${name} PRIVATE test-fixture)
endforeach()

# It gives Jansson an allocator that fails.
target_include_directories(test-api-documents SYSTEM PRIVATE "${JANSSON_INCLUDE_DIR}")

# Their tests compile them again. This gives them the project's warnings, and commands for clang-tidy.
file(GLOB input_sources CONFIGURE_DEPENDS */Inputs/*.c)
add_library(test-inputs OBJECT ${input_sources})

add_executable(dump-definitions records/dump.c)
target_include_directories(dump-definitions PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(dump-definitions PRIVATE tenure-static)

add_executable(dump-kernels kernels/dump.c)
target_include_directories(dump-kernels PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(dump-kernels PRIVATE tenure-static)

# The tests of installing build these too, but without assertions or sanitizers.
file(GLOB example_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/library/*.c")
foreach(source IN LISTS example_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(example-${name} "${source}")
  target_link_libraries(example-${name} PRIVATE tenure-static)
endforeach()

# The Python package as a wheel lays it out, in links to the source and to this build.
file(GLOB package_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/python/tenure/*.py")
set(package "${PROJECT_BINARY_DIR}/python/tenure")
file(REMOVE_RECURSE "${package}")
file(MAKE_DIRECTORY "${package}")
foreach(file IN LISTS package_files
    ITEMS "${PROJECT_BINARY_DIR}/libtenure.so" "${PROJECT_BINARY_DIR}/bin/tenure")
  get_filename_component(name "${file}" NAME)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()
