# These three have no LLVM in them. They are object libraries so that the runtime
# can be one archive.
add_library(LaunchCheckRules OBJECT
  Rules/Check.cpp
  Rules/Device.cpp
  Rules/Launch.cpp
  Rules/Rule.cpp
  Rules/TwinShape.cpp
  Rules/Wording.cpp)
target_link_libraries(LaunchCheckRules PRIVATE LaunchCheckCUDAHeaders)

add_library(LaunchCheckFormats OBJECT
  Formats/Baseline.cpp
  Formats/File.cpp
  Formats/Finding.cpp
  Formats/Profile.cpp
  Formats/Results.cpp
  Formats/SARIF.cpp)
target_link_libraries(LaunchCheckFormats PRIVATE nlohmann_json::nlohmann_json)

add_library(LaunchCheckPtx OBJECT Ptx/Meaning.cpp)

add_library(LaunchCheckSupport STATIC)
target_link_libraries(LaunchCheckSupport PRIVATE LaunchCheckRules LaunchCheckFormats LaunchCheckPtx)

add_library(LaunchCheckNvcc STATIC
  Nvcc/Command.cpp
  Nvcc/NvccFlags.cpp
  Nvcc/Ptxas.cpp
  Nvcc/Toolkit.cpp)
target_link_libraries(LaunchCheckNvcc PUBLIC LaunchCheckClang LaunchCheckSupport)
target_compile_definitions(LaunchCheckNvcc PRIVATE LAUNCHCHECK_CUDA_ROOT="${LAUNCHCHECK_CUDA_ROOT}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS Instrument/*.cpp)
add_library(LaunchCheckInstrument STATIC ${sources})
target_include_directories(LaunchCheckInstrument PRIVATE Instrument)
target_link_libraries(LaunchCheckInstrument PUBLIC LaunchCheckClang LaunchCheckSupport)

# A new model or check is one file and its table row.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS Analysis/*.cpp)
add_library(LaunchCheckAnalysis STATIC ${sources})
target_include_directories(LaunchCheckAnalysis PRIVATE Analysis)
target_link_libraries(LaunchCheckAnalysis PUBLIC LaunchCheckClang LaunchCheckSupport)
target_precompile_headers(LaunchCheckAnalysis PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h> <clang/Lex/Preprocessor.h>)
