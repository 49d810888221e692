# Finds what the run-time half builds against.

# Names the package to install, which the REQUIRED of a search does not.
function(launchcheck_require variable what debian conda)
  if(NOT ${variable})
    message(FATAL_ERROR "Cannot find ${what}. Install ${debian}, or ${conda} from conda-forge.")
  endif()
endfunction()

# Only the toolkit's headers are needed: its libraries are loaded at run time.
find_program(LAUNCHCHECK_NVCC nvcc
  HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
launchcheck_require(LAUNCHCHECK_NVCC "nvcc on PATH or in CUDA_HOME" "the CUDA Toolkit" cuda-nvcc)
cmake_path(GET LAUNCHCHECK_NVCC PARENT_PATH LAUNCHCHECK_CUDA_ROOT)
cmake_path(GET LAUNCHCHECK_CUDA_ROOT PARENT_PATH LAUNCHCHECK_CUDA_ROOT)
add_library(LaunchCheckCUDAHeaders INTERFACE)
foreach(header cuda_occupancy.h cupti.h)
  find_path(LAUNCHCHECK_DIR_OF_${header} ${header}
    HINTS ${LAUNCHCHECK_CUDA_ROOT}
    PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include extras/CUPTI/include)
  launchcheck_require(LAUNCHCHECK_DIR_OF_${header} "${header} in ${LAUNCHCHECK_CUDA_ROOT}"
    "the CUDA Toolkit with CUPTI" "cuda-cudart-dev and cuda-cupti-dev")
  target_include_directories(LaunchCheckCUDAHeaders SYSTEM INTERFACE
    ${LAUNCHCHECK_DIR_OF_${header}})
endforeach()

find_package(nlohmann_json 3.11 QUIET)
launchcheck_require(nlohmann_json_FOUND "nlohmann/json 3.11" nlohmann-json3-dev nlohmann_json)
find_package(Threads REQUIRED)

# A shared copy would take the place of one that the program loads later.
add_library(LaunchCheckDecompressors INTERFACE)
set(names lz4 zstd)
set(conda_names "lz4-c and lz4-c-static" zstd-static)
foreach(name conda_name IN ZIP_LISTS names conda_names)
  find_library(LAUNCHCHECK_${name}_ARCHIVE lib${name}.a)
  launchcheck_require(LAUNCHCHECK_${name}_ARCHIVE lib${name}.a lib${name}-dev ${conda_name})
  find_path(LAUNCHCHECK_${name}_HEADERS ${name}.h REQUIRED)
  target_include_directories(LaunchCheckDecompressors SYSTEM INTERFACE ${LAUNCHCHECK_${name}_HEADERS})
  target_link_libraries(LaunchCheckDecompressors INTERFACE ${LAUNCHCHECK_${name}_ARCHIVE})
endforeach()

# Debian's GCC ships libbacktrace. Those of Red Hat and conda have it only as a
# part of libstdc++, from GCC 14 on, where its names have a prefix.
find_library(LAUNCHCHECK_BACKTRACE NAMES libbacktrace.a libstdc++exp.a NAMES_PER_DIR
  HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
launchcheck_require(LAUNCHCHECK_BACKTRACE libbacktrace "Debian's g++ or any GCC 14" gxx)
