# A project that takes Tenure from REPOSITORY, or else an installed one, and uses each target.
cmake_minimum_required(VERSION 3.21)
project(Parent LANGUAGES C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Tenure GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(Tenure)
  set(EXAMPLES "${tenure_SOURCE_DIR}/examples")
else()
  find_package(Tenure REQUIRED)
endif()

foreach(kind static shared)
  add_executable(embed-${kind} "${EXAMPLES}/library/embed.c")
  target_link_libraries(embed-${kind} PRIVATE Tenure::${kind})
endforeach()
add_custom_target(use-libraries COMMAND embed-static COMMAND embed-shared)

if(TARGET Tenure::tenure)
  add_custom_target(use-tools
    COMMAND Tenure::tenure-opt --tenure-pipeline "${EXAMPLES}/transformer-block.mlir" -o planned.mlir
    COMMAND Tenure::tenure check --strict planned.mlir
    VERBATIM)
endif()
