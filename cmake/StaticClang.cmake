# Finds Clang's static libraries. Without them, only the run-time half is built.

find_package(LLVM ${LAUNCHCHECK_LLVM_MAJOR}.1 QUIET CONFIG HINTS /usr/lib/llvm-${LAUNCHCHECK_LLVM_MAJOR})
set(LAUNCHCHECK_CLANG_HEADERS ${LLVM_LIBRARY_DIR}/clang/${LAUNCHCHECK_LLVM_MAJOR}/include)
find_library(LAUNCHCHECK_ZLIB_ARCHIVE libz.a)
if(NOT LLVM_FOUND OR NOT EXISTS ${LLVM_LIBRARY_DIR}/libclangSema.a OR NOT EXISTS ${LAUNCHCHECK_CLANG_HEADERS}
   OR NOT LAUNCHCHECK_ZLIB_ARCHIVE)
  message(WARNING "This builds only the run-time half, and cannot check source code. For that, install "
    "libclang-${LAUNCHCHECK_LLVM_MAJOR}-dev, llvm-${LAUNCHCHECK_LLVM_MAJOR}-dev and zlib1g-dev, or "
    "clangdev=${LAUNCHCHECK_LLVM_MAJOR} and zlib from conda-forge.")
  set(LAUNCHCHECK_RUNTIME_ONLY ON)
  return()
endif()

# It only names the compiler in the commands that we write.
set(LAUNCHCHECK_CLANG clang++)
# The linker takes what it needs. LLVM's own targets would bring shared libraries.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
set(LAUNCHCHECK_CLANG_LIBRARIES -Wl,--start-group ${archives} -Wl,--end-group
  ${LAUNCHCHECK_ZLIB_ARCHIVE} ${LAUNCHCHECK_zstd_ARCHIVE} -Wl,--gc-sections ${CMAKE_DL_LIBS} rt)
