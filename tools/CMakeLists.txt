launchcheck_sources(launchcheck-run)
add_executable(launchcheck-run ${sources})
target_link_libraries(launchcheck-run PRIVATE LaunchCheckSetup LaunchCheckSupport)
add_dependencies(launchcheck-run launchcheck_shim)

launchcheck_sources(report)
list(REMOVE_ITEM sources report/Main.cpp)
add_library(LaunchCheckReport STATIC ${sources})
target_link_libraries(LaunchCheckReport PUBLIC LaunchCheckSupport)
add_executable(launchcheck-report report/Main.cpp)
target_link_libraries(launchcheck-report PRIVATE LaunchCheckReport)

file(GLOB_RECURSE compat_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} compat/*.h compat/*.cuh)
foreach(file IN LISTS compat_headers)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/launchcheck/${file} COPYONLY)
endforeach()
file(GLOB rule_pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/docs ../docs/rules/*.md)
foreach(file IN LISTS rule_pages)
  configure_file(../docs/${file} ${PROJECT_BINARY_DIR}/share/launchcheck/${file} COPYONLY)
endforeach()

if(LAUNCHCHECK_RUNTIME_ONLY)
  return()
endif()

add_compile_definitions(LAUNCHCHECK_CLANG="${LAUNCHCHECK_CLANG}"
  LAUNCHCHECK_LLVM_MAJOR="${LAUNCHCHECK_LLVM_MAJOR}")

launchcheck_sources(launchcheck)
add_executable(launchcheck ${sources})
target_link_libraries(launchcheck PRIVATE LaunchCheckAnalysis LaunchCheckNvcc LaunchCheckPtx LaunchCheckReport
  ${LAUNCHCHECK_CLANG_LIBRARIES})

if(LAUNCHCHECK_STANDALONE)
  return()
endif()

# The modules take Clang's symbols from the program that loads them.
launchcheck_sources(plugin)
add_library(LaunchCheck MODULE ${sources})
target_link_libraries(LaunchCheck PRIVATE LaunchCheckAnalysis LaunchCheckInstrument)
launchcheck_sources(tidy)
add_library(LaunchCheckTidy MODULE ${sources})
target_link_libraries(LaunchCheckTidy PRIVATE LaunchCheckAnalysis)
set_target_properties(LaunchCheck LaunchCheckTidy PROPERTIES PREFIX "")

launchcheck_sources(launchcheck-clang++)
add_executable(launchcheck-clang++ ${sources})
target_link_libraries(launchcheck-clang++ PRIVATE LaunchCheckNvcc ${LAUNCHCHECK_CLANG_LIBRARIES})
set_target_properties(launchcheck launchcheck-clang++ PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(launchcheck-clang++ LaunchCheck launchcheck_rt)
