# Finds what LaunchCheck builds against.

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

# Only the toolkit's headers are needed: its libraries are loaded at run time.
find_program(LAUNCHCHECK_NVCC nvcc REQUIRED
  HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
cmake_path(GET LAUNCHCHECK_NVCC PARENT_PATH LAUNCHCHECK_CUDA_ROOT)
cmake_path(GET LAUNCHCHECK_CUDA_ROOT PARENT_PATH LAUNCHCHECK_CUDA_ROOT)
add_library(LaunchCheckCUDAHeaders INTERFACE)
foreach(header cuda_occupancy.h cupti.h)
  find_path(LAUNCHCHECK_DIR_OF_${header} ${header} REQUIRED
    HINTS ${LAUNCHCHECK_CUDA_ROOT}
    PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include extras/CUPTI/include)
  target_include_directories(LaunchCheckCUDAHeaders SYSTEM INTERFACE
    ${LAUNCHCHECK_DIR_OF_${header}})
endforeach()

find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

# A shared copy would take the place of one that the program loads later.
add_library(LaunchCheckDecompressors INTERFACE)
foreach(name lz4 zstd)
  find_library(LAUNCHCHECK_${name}_ARCHIVE lib${name}.a REQUIRED)
  find_path(LAUNCHCHECK_${name}_HEADERS ${name}.h REQUIRED)
  target_include_directories(LaunchCheckDecompressors SYSTEM INTERFACE ${LAUNCHCHECK_${name}_HEADERS})
  target_link_libraries(LaunchCheckDecompressors INTERFACE ${LAUNCHCHECK_${name}_ARCHIVE})
endforeach()

# Debian's GCC ships libbacktrace. Those of Red Hat and conda have it only as a
# part of libstdc++, from GCC 14 on, where its names have a prefix.
find_library(LAUNCHCHECK_BACKTRACE NAMES libbacktrace.a libstdc++exp.a REQUIRED NAMES_PER_DIR
  HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
