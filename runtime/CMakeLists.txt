# The part that launchcheck-run shares.
add_library(LaunchCheckSetup OBJECT Libraries.cpp Options.cpp)
target_link_libraries(LaunchCheckSetup PUBLIC LaunchCheckCUDAHeaders ${CMAKE_DL_LIBS})

add_library(LaunchCheckRuntime OBJECT
  Callbacks.cpp
  Checker.cpp
  Entry.cpp
  Facts.cpp
  FoundFunctions.cpp
  Frames.cpp
  LaunchCalls.cpp
  PythonFrames.cpp
  Repair.cpp
  Reporter.cpp
  Services.cpp
  Session.cpp
  Suppressions.cpp
  ValidCache.cpp)
target_include_directories(LaunchCheckRuntime SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/backtrace)
target_link_libraries(LaunchCheckRuntime PUBLIC LaunchCheckCUDAHeaders ${CMAKE_DL_LIBS} Threads::Threads)
# An entry point's frame marks where ours end in a stack trace.
set_source_files_properties(Entry.cpp PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)

# Programs link the archive, so that they need nothing of ours to run.
add_library(launchcheck_rt STATIC
  $<TARGET_OBJECTS:LaunchCheckRuntime> $<TARGET_OBJECTS:LaunchCheckSetup>
  $<TARGET_OBJECTS:LaunchCheckRules> $<TARGET_OBJECTS:LaunchCheckFormats>)
target_link_libraries(launchcheck_rt INTERFACE -Wl,--export-dynamic-symbol=__launchcheck_services)
add_custom_command(TARGET launchcheck_rt POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory backtrace
  COMMAND ${CMAKE_COMMAND} -E chdir backtrace ${CMAKE_AR} x ${LAUNCHCHECK_BACKTRACE}
  COMMAND sh -c "\"$0\" qs \"$1\" backtrace/*.o" ${CMAKE_AR} $<TARGET_FILE:launchcheck_rt>
  COMMENT "Adding libbacktrace to the runtime" VERBATIM)

# launchcheck-run injects the shared library.
add_library(launchcheck_rt_shared SHARED Injection.cpp)
set_target_properties(launchcheck_rt_shared PROPERTIES OUTPUT_NAME launchcheck_rt)
target_link_libraries(launchcheck_rt_shared PRIVATE LaunchCheckRuntime LaunchCheckSetup LaunchCheckSupport ${LAUNCHCHECK_BACKTRACE})
target_link_options(launchcheck_rt_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete LINKER:-Bsymbolic)
