# It catches faults itself, so it is never built with a sanitizer.
add_executable(checked-heap support/heap.c)
set_target_properties(checked-heap PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(checked-heap PRIVATE _DEFAULT_SOURCE)
target_compile_options(checked-heap PRIVATE -fno-sanitize=all)
# The programs that it loads call the math library.
target_link_options(checked-heap PRIVATE -fno-sanitize=all LINKER:--no-as-needed)
target_link_libraries(checked-heap PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
