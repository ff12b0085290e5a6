# Tenure::tenure-opt and Tenure::tenure.

file(GLOB common_sources CONFIGURE_DEPENDS tools/common/*.c)
add_library(tenure-tool-common OBJECT ${common_sources})
target_include_directories(tenure-tool-common PUBLIC include tools)
target_link_libraries(tenure-tool-common PUBLIC Threads::Threads)

file(GLOB opt_sources CONFIGURE_DEPENDS tools/opt/*.c)
add_executable(tenure-opt ${opt_sources})
add_executable(Tenure::tenure-opt ALIAS tenure-opt)
target_link_libraries(tenure-opt PRIVATE tenure-tool-common tenure-static)
set(tools tenure-opt)

find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)
if(NOT (CSV_INCLUDE_DIR AND CSV_LIBRARY))
  set(problem "The `tenure` command needs libcsv (libcsv-dev)")
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "${problem}. To build just the library, pass -DTENURE_TOOLS=OFF.")
  endif()
  # A project that takes Tenure in may well want only the library.
  message(STATUS "${problem}, so there is no target Tenure::tenure")
  return()
endif()

file(GLOB command_sources CONFIGURE_DEPENDS tools/tenure/*.c tools/import/*.c)
add_executable(tenure ${command_sources})
add_executable(Tenure::tenure ALIAS tenure)
target_include_directories(tenure SYSTEM PRIVATE "${JANSSON_INCLUDE_DIR}" "${CSV_INCLUDE_DIR}")
target_link_libraries(tenure PRIVATE tenure-tool-common tenure-static "${CSV_LIBRARY}")
list(APPEND tools tenure)
