# The parsers are compiled again, with coverage and the sanitizers.
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(root ${PROJECT_SOURCE_DIR})
launchcheck_sources(${root}/lib/Ptx)
set(ptx ${sources})
launchcheck_sources(${root}/lib/Twin)
add_library(FuzzedParsers OBJECT EXCLUDE_FROM_ALL ${ptx} ${sources}
  ${root}/lib/Nvcc/Command.cpp
  ${root}/lib/Nvcc/NvccFlags.cpp
  ${root}/lib/Rules/Device.cpp
  ${root}/runtime/Report/Options.cpp
  ${root}/runtime/Report/Suppressions.cpp)
add_library(FuzzerEntry OBJECT EXCLUDE_FROM_ALL Fuzzer.cpp)
set_target_properties(FuzzedParsers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(FuzzedParsers PUBLIC -O1 ${sanitizers})
target_include_directories(FuzzedParsers PUBLIC ${root}/runtime)
target_link_options(FuzzedParsers PUBLIC ${sanitizers})
target_link_libraries(FuzzedParsers PUBLIC LaunchCheckNvcc LLVM LaunchCheckDecompressors)

foreach(name Assembly Command Image Options Suppressions)
  add_executable(${name}Fuzzer EXCLUDE_FROM_ALL ${name}Fuzzer.cpp)
  target_link_libraries(${name}Fuzzer PRIVATE FuzzerEntry FuzzedParsers)
  set_target_properties(${name}Fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  add_dependencies(check-launchcheck ${name}Fuzzer)
endforeach()
