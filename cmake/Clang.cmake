# Finds what the compile-time half builds against.

find_package(LLVM ${LAUNCHCHECK_LLVM_MAJOR}.1 REQUIRED CONFIG
  HINTS /usr/lib/llvm-${LAUNCHCHECK_LLVM_MAJOR})
# Clang's own package file insists on every program of a full installation.
find_library(LAUNCHCHECK_CLANG_LIBRARY clang-cpp REQUIRED
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
find_program(LAUNCHCHECK_CLANG clang++ REQUIRED
  PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
set(LAUNCHCHECK_CLANG_LIBRARIES ${LAUNCHCHECK_CLANG_LIBRARY} LLVM)
