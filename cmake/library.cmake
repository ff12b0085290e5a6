# Tenure::static and Tenure::shared, from one compilation of src/.

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)

file(GLOB dialect_files CONFIGURE_DEPENDS dialects/*.ops)
add_custom_command(
  OUTPUT dialect_files.c
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/dialects" -DOUTPUT=dialect_files.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_dialects.cmake"
  DEPENDS ${dialect_files} cmake/embed_dialects.cmake
  VERBATIM)

file(GLOB page_files CONFIGURE_DEPENDS src/driver/export/page/*)
add_custom_command(
  OUTPUT page_files.c
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/src/driver/export/page" -DOUTPUT=page_files.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake"
  DEPENDS ${page_files} cmake/embed_page.cmake
  VERBATIM)

# tenure.h makes its own declarations visible again.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(tenure-objects OBJECT ${library_sources} dialect_files.c page_files.c)
set_target_properties(tenure-objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(tenure-objects PRIVATE include src)
target_include_directories(tenure-objects SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" "${JANSSON_INCLUDE_DIR}")
target_compile_definitions(tenure-objects PRIVATE TENURE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tenure-objects PRIVATE Threads::Threads "${JANSSON_LIBRARY}")

# Objects for LTO are of use only to the compiler that wrote them. So it links them into one object
# of machine code, which any linker takes, and both libraries are made of that.
set(library_code "$<TARGET_OBJECTS:tenure-objects>")
if(uses_lto)
  separate_arguments(flags UNIX_COMMAND
    "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_RELEASE}")
  get_directory_property(instrumentation LINK_OPTIONS)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags -flinker-output=nolto-rel)
  endif()
  add_custom_command(
    OUTPUT tenure.o
    COMMAND "${CMAKE_C_COMPILER}" ${flags} ${instrumentation} ${CMAKE_C_COMPILE_OPTIONS_IPO}
            -fPIC -r -nostdlib ${library_code} -o tenure.o
    DEPENDS tenure-objects ${library_code}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(tenure-merged DEPENDS tenure.o)
  set(library_code "${PROJECT_BINARY_DIR}/tenure.o")
endif()

add_library(tenure-static STATIC ${library_code})
add_library(tenure-shared SHARED ${library_code})
set_target_properties(tenure-shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(kind static shared)
  add_library(Tenure::${kind} ALIAS tenure-${kind})
  set_target_properties(tenure-${kind} PROPERTIES
    OUTPUT_NAME tenure EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  target_include_directories(tenure-${kind} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  # Installed, it names Jansson as the linker would, since the path is this machine's.
  target_link_libraries(tenure-${kind} PRIVATE Threads::Threads
    "$<BUILD_INTERFACE:${JANSSON_LIBRARY}>" "$<INSTALL_INTERFACE:jansson>")
  if(uses_lto)
    add_dependencies(tenure-${kind} tenure-merged)
  endif()
endforeach()
