# Finds what the compile-time half builds against.

set(LAUNCHCHECK_LLVM_MAJOR 22)
find_package(LLVM ${LAUNCHCHECK_LLVM_MAJOR}.1 REQUIRED CONFIG
  HINTS /usr/lib/llvm-${LAUNCHCHECK_LLVM_MAJOR})
# Clang's own package file insists on every program of a full installation.
find_library(LAUNCHCHECK_CLANG_LIBRARY clang-cpp REQUIRED
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
find_program(LAUNCHCHECK_CLANG clang++ REQUIRED
  PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
add_library(LaunchCheckClang INTERFACE)
target_include_directories(LaunchCheckClang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(LaunchCheckClang INTERFACE -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
