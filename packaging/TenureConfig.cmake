# find_package(Tenure) gives the libraries Tenure::static and Tenure::shared, and the programs
# Tenure::tenure-opt and Tenure::tenure if they were built.
include(CMakeFindDependencyMacro)
# A project with no language can still run the programs, but CMake cannot look for threads in it.
if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
  find_dependency(Threads)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/TenureTargets.cmake")
