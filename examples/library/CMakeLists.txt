# Builds each source in this folder against an installed Tenure:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
#
# NAME.c becomes the program NAME, and NAME.cpp becomes NAME-cpp.
cmake_minimum_required(VERSION 3.21)
project(TenureExamples LANGUAGES C CXX)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)

find_package(Tenure 0.1 REQUIRED)
set(LIBRARY Tenure::shared CACHE STRING "Tenure::shared or Tenure::static")

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  if(source MATCHES "\\.cpp$")
    string(APPEND name -cpp)
  endif()
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE ${LIBRARY})
endforeach()
