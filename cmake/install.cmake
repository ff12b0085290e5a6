# What `cmake --install` puts where, and the .deb of the same files. No installed file holds the
# prefix, so the whole tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS tenure-static tenure-shared ${tools} EXPORT Tenure
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES include/tenure.h TYPE INCLUDE)
# The passes for MLIR are installed as source, since each user has an LLVM of their own.
install(DIRECTORY plugin DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/tenure" PATTERN build EXCLUDE)
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/tenure")
install(DIRECTORY dialects docs examples DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/tenure"
  PATTERN build EXCLUDE)

# find_package(Tenure)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Tenure")
write_basic_package_version_file(TenureConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT Tenure NAMESPACE Tenure:: FILE TenureTargets.cmake DESTINATION "${package_folder}")
file(RELATIVE_PATH plugin_folder "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Tenure"
  "${CMAKE_INSTALL_FULL_DATAROOTDIR}/tenure/plugin")
configure_file(packaging/TenureConfig.cmake.in package/TenureConfig.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/TenureConfig.cmake"
  "${PROJECT_BINARY_DIR}/TenureConfigVersion.cmake" DESTINATION "${package_folder}")

# pkg-config. Its run path lets a program start under any prefix, and without ldconfig.
file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pc_run_path " -Wl,-rpath,\${libdir}")
if(CMAKE_SKIP_RPATH OR CMAKE_SKIP_INSTALL_RPATH)
  set(pc_run_path "")
endif()
configure_file(packaging/tenure.pc.in tenure.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/tenure.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

foreach(tool IN LISTS tools)
  install(FILES packaging/completion.bash RENAME ${tool}
    DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions")
  # A man page comes from running the tool.
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(
      OUTPUT ${tool}.1
      COMMAND sh "${PROJECT_SOURCE_DIR}/packaging/write-man-page" "$<TARGET_FILE:${tool}>"
              "${PROJECT_SOURCE_DIR}/packaging/${tool}.1.in" ${tool}.1
      DEPENDS ${tool} packaging/write-man-page packaging/${tool}.1.in
      VERBATIM)
    add_custom_target(${tool}-man-page ALL DEPENDS ${tool}.1)
    install(FILES "${PROJECT_BINARY_DIR}/${tool}.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  endif()
endforeach()

# A project has only one set of CPack's settings.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME tenure)
  set(CPACK_PACKAGE_CONTACT "The Tenure project")
  set(CPACK_PACKAGE_DESCRIPTION "\
Tenure frees, places and checks the buffers of MLIR programs, without LLVM.
This package has tenure-opt, tenure, the C library and the manual.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  # A program that links the static library links Jansson too.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libjansson-dev)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  # Under its usual name, this would add a target that packs every build with the source.
  set(CPACK_SOURCE_OUTPUT_CONFIG_FILE CMakeFiles/unused-source-package.cmake)
  include(CPack)
endif()
