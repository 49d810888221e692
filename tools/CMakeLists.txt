add_compile_definitions(LAUNCHCHECK_CLANG="${LAUNCHCHECK_CLANG}"
  LAUNCHCHECK_LLVM_MAJOR="${LAUNCHCHECK_LLVM_MAJOR}")

# The modules take Clang's symbols from the program that loads them.
add_library(LaunchCheck MODULE plugin/Planning.cpp plugin/Plugin.cpp plugin/PluginOptions.cpp)
target_link_libraries(LaunchCheck PRIVATE LaunchCheckAnalysis LaunchCheckInstrument)
add_library(LaunchCheckTidy MODULE tidy/TidyModule.cpp)
target_link_libraries(LaunchCheckTidy PRIVATE LaunchCheckAnalysis)
set_target_properties(LaunchCheck LaunchCheckTidy PROPERTIES PREFIX "")

add_executable(launchcheck
  launchcheck/CheckFile.cpp
  launchcheck/Database.cpp
  launchcheck/Fix.cpp
  launchcheck/Main.cpp
  launchcheck/Output.cpp
  launchcheck/Registers.cpp
  launchcheck/Tables.cpp
  launchcheck/Workers.cpp)
target_link_libraries(launchcheck PRIVATE LaunchCheckAnalysis LaunchCheckNvcc ${LAUNCHCHECK_CLANG_LIBRARY} LLVM)

add_executable(launchcheck-clang++ launchcheck-clang++/Invocation.cpp launchcheck-clang++/Main.cpp)
target_link_libraries(launchcheck-clang++ PRIVATE LaunchCheckNvcc ${LAUNCHCHECK_CLANG_LIBRARY} LLVM)
set_target_properties(launchcheck launchcheck-clang++ PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(launchcheck-clang++ LaunchCheck launchcheck_rt)

add_executable(launchcheck-run launchcheck-run/Child.cpp launchcheck-run/Main.cpp)
target_link_libraries(launchcheck-run PRIVATE LaunchCheckSetup LaunchCheckSupport)
add_dependencies(launchcheck-run launchcheck_rt_shared)

file(GLOB compat_headers CONFIGURE_DEPENDS compat/*.h)
file(GLOB rule_pages CONFIGURE_DEPENDS ../docs/rules/*.md)
foreach(file IN LISTS compat_headers rule_pages)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/launchcheck/${folder})
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/launchcheck/${folder} COPYONLY)
endforeach()
