# These two have no LLVM in them. They are object libraries so that the runtime
# can be one archive.
launchcheck_sources(Rules)
add_library(LaunchCheckRules OBJECT ${sources})
target_link_libraries(LaunchCheckRules PRIVATE LaunchCheckCUDAHeaders)

launchcheck_sources(Formats)
add_library(LaunchCheckFormats OBJECT ${sources})
target_link_libraries(LaunchCheckFormats PRIVATE nlohmann_json::nlohmann_json)

launchcheck_sources(Twin)
add_library(LaunchCheckSupport STATIC ${sources})
target_link_libraries(LaunchCheckSupport PRIVATE LaunchCheckRules LaunchCheckFormats Threads::Threads)

launchcheck_sources(Ptx)
add_library(LaunchCheckPtx STATIC ${sources})
target_link_libraries(LaunchCheckPtx PUBLIC LaunchCheckSupport LaunchCheckDecompressors)

if(LAUNCHCHECK_RUNTIME_ONLY)
  return()
endif()

add_library(LaunchCheckClang INTERFACE)
target_include_directories(LaunchCheckClang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(LaunchCheckClang INTERFACE -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

launchcheck_sources(Advice)
add_library(LaunchCheckAdvice STATIC ${sources})
target_link_libraries(LaunchCheckAdvice PUBLIC LaunchCheckSupport)

launchcheck_sources(Nvcc)
add_library(LaunchCheckNvcc STATIC ${sources})
target_link_libraries(LaunchCheckNvcc PUBLIC LaunchCheckClang LaunchCheckSupport)
target_compile_definitions(LaunchCheckNvcc PRIVATE LAUNCHCHECK_CUDA_ROOT="${LAUNCHCHECK_CUDA_ROOT}")

launchcheck_sources(Analysis)
add_library(LaunchCheckAnalysis STATIC ${sources})
target_include_directories(LaunchCheckAnalysis PRIVATE Analysis)
target_link_libraries(LaunchCheckAnalysis PUBLIC LaunchCheckClang LaunchCheckAdvice)
target_precompile_headers(LaunchCheckAnalysis PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h> <clang/Lex/Preprocessor.h>)

if(LAUNCHCHECK_STANDALONE)
  return()
endif()

launchcheck_sources(Instrument)
add_library(LaunchCheckInstrument STATIC ${sources})
target_include_directories(LaunchCheckInstrument PRIVATE Instrument)
target_link_libraries(LaunchCheckInstrument PUBLIC LaunchCheckClang LaunchCheckSupport)
