cmake_minimum_required(VERSION 3.25)
project(LaunchCheck VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Checks and corrects CUDA kernel launches")

option(LAUNCHCHECK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LAUNCHCHECK_RUNTIME_ONLY "Build only the run-time half, which needs no LLVM" OFF)
option(LAUNCHCHECK_STANDALONE "Build what needs no Clang to run, as the Python package holds it" OFF)
option(LAUNCHCHECK_WERROR "Treat the compiler's warnings as errors" OFF)
option(LAUNCHCHECK_ASSERTIONS "Keep the assertions in any kind of build" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
# The build tree has the layout of an installation, so the programs find the
# other parts in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)
set(LAUNCHCHECK_LLVM_MAJOR 22)
if(LAUNCHCHECK_RUNTIME_ONLY)
  set(LAUNCHCHECK_STANDALONE ON)
elseif(LAUNCHCHECK_STANDALONE)
  include(cmake/StaticClang.cmake)
else()
  include(cmake/Clang.cmake)
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${LAUNCHCHECK_WERROR}>:-Werror> $<$<BOOL:${LAUNCHCHECK_ASSERTIONS}>:-UNDEBUG>)
# GCC's unique symbols would keep a library with the runtime from unloading.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
add_compile_definitions(LAUNCHCHECK_VERSION="${PROJECT_VERSION}")
include_directories(include)

# Sets `sources` to the files of a folder, so that a new one needs no entry here.
macro(launchcheck_sources folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
endmacro()

add_subdirectory(lib)
add_subdirectory(runtime)
add_subdirectory(tools)
if(LAUNCHCHECK_STANDALONE)
  include(cmake/InstallStandalone.cmake)
  return()
endif()
include(cmake/Install.cmake)
if(LAUNCHCHECK_BUILD_TESTS)
  add_subdirectory(test)
endif()
