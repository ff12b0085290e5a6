add_library(fuzz-target OBJECT target.c)
target_include_directories(fuzz-target PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(fuzz-target PUBLIC tenure)

# Without libFuzzer they are only compiled, which keeps them in step and lets clang-tidy see them.
foreach(name parser definitions passes)
  if(TENURE_FUZZ)
    add_executable(fuzz-${name} ${name}.c)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${name}.c)
  endif()
  target_link_libraries(fuzz-${name} PRIVATE fuzz-target)
endforeach()
