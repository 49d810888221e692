# Installation, packages, and what a project that fetches LaunchCheck sees.

add_library(LaunchCheck::Plugin ALIAS LaunchCheck)
add_library(LaunchCheck::Runtime ALIAS launchcheck_rt)
add_executable(LaunchCheck::Checker ALIAS launchcheck)
set_target_properties(LaunchCheck PROPERTIES EXPORT_NAME Plugin
  LAUNCHCHECK_LLVM_MAJOR ${LAUNCHCHECK_LLVM_MAJOR} EXPORT_PROPERTIES LAUNCHCHECK_LLVM_MAJOR)
set_target_properties(launchcheck_rt PROPERTIES EXPORT_NAME Runtime)
set_target_properties(launchcheck PROPERTIES EXPORT_NAME Checker)
include(${CMAKE_CURRENT_LIST_DIR}/LaunchCheckEnable.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# The folders are fixed, since each program finds the rest from its own path.
install(TARGETS launchcheck-run launchcheck_rt_shared
  RUNTIME DESTINATION bin COMPONENT runtime
  LIBRARY DESTINATION lib COMPONENT runtime)
install(TARGETS launchcheck_shim LIBRARY DESTINATION lib/launchcheck COMPONENT runtime)
install(FILES LICENSE NOTICE DESTINATION share/doc/launchcheck COMPONENT runtime)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tools)
install(TARGETS LaunchCheck launchcheck launchcheck_rt EXPORT LaunchCheckTargets
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(TARGETS LaunchCheckTidy launchcheck-clang++ RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/launchcheck DESTINATION share)
install(DIRECTORY docs DESTINATION share/doc/launchcheck)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(LaunchCheckConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT LaunchCheckTargets NAMESPACE LaunchCheck:: DESTINATION lib/cmake/LaunchCheck)
install(FILES cmake/LaunchCheckConfig.cmake cmake/LaunchCheckEnable.cmake
  ${PROJECT_BINARY_DIR}/LaunchCheckConfigVersion.cmake DESTINATION lib/cmake/LaunchCheck)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME launchcheck)
set(CPACK_PACKAGE_CONTACT "The LaunchCheck project")
set(CPACK_PACKAGE_VENDOR "The LaunchCheck project")
set(CPACK_STRIP_FILES ON)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libc6 (>= 2.35), libstdc++6 (>= 12)")
set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS
  "launchcheck-runtime (= ${PROJECT_VERSION}), clang-${LAUNCHCHECK_LLVM_MAJOR}")
include(CPack)
