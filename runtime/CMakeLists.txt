# The part that launchcheck-run shares.
add_library(LaunchCheckSetup OBJECT Journal.cpp Libraries.cpp Options.cpp)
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
  TwinNeeds.cpp
  ValidCache.cpp)
target_include_directories(LaunchCheckRuntime SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/backtrace)
target_link_libraries(LaunchCheckRuntime PUBLIC LaunchCheckCUDAHeaders ${CMAKE_DL_LIBS} Threads::Threads)
# An entry point's frame marks where ours end in a stack trace.
set_source_files_properties(Entry.cpp PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)

# libbacktrace as one object, which exports only the functions that Frames.cpp names.
set(backtrace ${PROJECT_BINARY_DIR}/backtrace/backtrace.o)
foreach(name backtrace_create_state backtrace_pcinfo backtrace_syminfo)
  list(APPEND kept --keep-global-symbol=${name})
  list(APPEND renamed --redefine-sym ${name}=__launchcheck_${name})
endforeach()
add_custom_command(OUTPUT ${backtrace} DEPENDS ${LAUNCHCHECK_BACKTRACE}
  COMMAND ${CMAKE_LINKER} -r --whole-archive ${LAUNCHCHECK_BACKTRACE} -o ${backtrace}
  COMMAND ${CMAKE_OBJCOPY} ${kept} ${backtrace}
  COMMAND ${CMAKE_OBJCOPY} ${renamed} ${backtrace} VERBATIM)

# Programs link the archive, so that they need nothing of ours to run.
add_library(launchcheck_rt STATIC ${backtrace}
  $<TARGET_OBJECTS:LaunchCheckRuntime> $<TARGET_OBJECTS:LaunchCheckSetup>
  $<TARGET_OBJECTS:LaunchCheckRules> $<TARGET_OBJECTS:LaunchCheckFormats>)
target_link_libraries(launchcheck_rt INTERFACE -Wl,--export-dynamic-symbol=__launchcheck_services)

# launchcheck-run injects the shared library.
add_library(launchcheck_rt_shared SHARED Injection.cpp ${backtrace})
set_target_properties(launchcheck_rt_shared PROPERTIES OUTPUT_NAME launchcheck_rt)
target_link_libraries(launchcheck_rt_shared PRIVATE LaunchCheckRuntime LaunchCheckSetup LaunchCheckSupport)
# Two targets must not make the object at once.
add_dependencies(launchcheck_rt_shared launchcheck_rt)
target_link_options(launchcheck_rt_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete LINKER:-Bsymbolic)
