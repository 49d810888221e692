# The part that launchcheck-run shares.
set(setup Driver/Libraries.cpp Host/Environment.cpp Host/LoadedFiles.cpp Host/SlowPath.cpp
  Report/Journal.cpp Report/Options.cpp)
add_library(LaunchCheckSetup OBJECT ${setup})
target_include_directories(LaunchCheckSetup PUBLIC .)
target_link_libraries(LaunchCheckSetup PUBLIC LaunchCheckCUDAHeaders ${CMAKE_DL_LIBS})

# The unit tests link this alone, which shows that it needs no driver.
add_library(LaunchCheckPlan OBJECT Repair/Plan.cpp)
target_include_directories(LaunchCheckPlan PUBLIC .)
target_link_libraries(LaunchCheckPlan PUBLIC LaunchCheckCUDAHeaders)

set(shared_only "/(Hooks/|Jit/|PythonEntry)")
launchcheck_sources(.)
list(REMOVE_ITEM sources ${setup} Repair/Plan.cpp)
list(FILTER sources EXCLUDE REGEX ${shared_only})
add_library(LaunchCheckRuntime OBJECT ${sources})
target_include_directories(LaunchCheckRuntime PUBLIC .)
target_link_libraries(LaunchCheckRuntime PUBLIC LaunchCheckCUDAHeaders ${CMAKE_DL_LIBS} Threads::Threads)
# An entry point's frame marks where ours end in a stack trace.
set_source_files_properties(Intercept/Entry.cpp PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)

# libbacktrace as one object, which exports only the functions that Frames/Symbols.cpp calls.
set(backtrace ${PROJECT_BINARY_DIR}/backtrace.o)
if(LAUNCHCHECK_BACKTRACE MATCHES "exp\\.a$")
  set(prefix __glibcxx_)
endif()
foreach(name backtrace_create_state backtrace_pcinfo backtrace_syminfo)
  list(APPEND wanted -Wl,--undefined=${prefix}${name})
  list(APPEND kept --keep-global-symbol=${prefix}${name})
  list(APPEND renamed --redefine-sym ${prefix}${name}=__launchcheck_${name})
endforeach()
add_custom_command(OUTPUT ${backtrace} DEPENDS ${LAUNCHCHECK_BACKTRACE}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib ${wanted} ${LAUNCHCHECK_BACKTRACE} -o ${backtrace}
  COMMAND ${CMAKE_OBJCOPY} ${kept} ${backtrace}
  COMMAND ${CMAKE_OBJCOPY} ${renamed} --redefine-sym dl_iterate_phdr=__launchcheck_dl_iterate_phdr ${backtrace} VERBATIM)

# Programs link the archive, so that they need nothing of ours to run.
add_library(launchcheck_rt STATIC ${backtrace}
  $<TARGET_OBJECTS:LaunchCheckRuntime> $<TARGET_OBJECTS:LaunchCheckSetup> $<TARGET_OBJECTS:LaunchCheckPlan>
  $<TARGET_OBJECTS:LaunchCheckRules> $<TARGET_OBJECTS:LaunchCheckFormats>)
target_link_libraries(launchcheck_rt INTERFACE -Wl,--export-dynamic-symbol=__launchcheck_services)

# Under launchcheck-run the shared library serves the whole process. It alone has
# the hooks, the twins from PTX, and what the Python package calls.
launchcheck_sources(.)
list(FILTER sources INCLUDE REGEX ${shared_only})
list(FILTER sources EXCLUDE REGEX Shim)
add_library(launchcheck_rt_shared SHARED ${sources} ${backtrace})
set_target_properties(launchcheck_rt_shared PROPERTIES OUTPUT_NAME launchcheck_rt)
target_link_libraries(launchcheck_rt_shared PRIVATE LaunchCheckRuntime LaunchCheckPlan LaunchCheckSetup LaunchCheckPtx)
# Two targets must not make the object at once.
add_dependencies(launchcheck_rt_shared launchcheck_rt)
# With a libstdc++ of its own, it neither chooses the program's nor calls its operator new.
target_link_options(launchcheck_rt_shared PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete LINKER:-Bsymbolic)

# Linking this gives the shim its need of the link that launchcheck-run makes.
file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(LaunchCheckRealDriver SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
set_target_properties(LaunchCheckRealDriver PROPERTIES PREFIX "" OUTPUT_NAME libcuda.so.real SUFFIX ""
  LIBRARY_OUTPUT_DIRECTORY .)

# It has a folder of its own, where neither ldconfig nor a library path finds it.
add_library(launchcheck_shim SHARED Intercept/Hooks/Shim.cpp)
set_target_properties(launchcheck_shim PROPERTIES PREFIX "" OUTPUT_NAME libcuda.so.1 SUFFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/launchcheck SKIP_BUILD_RPATH ON)
target_include_directories(launchcheck_shim PRIVATE .)
target_link_libraries(launchcheck_shim PRIVATE -Wl,--no-as-needed LaunchCheckRealDriver launchcheck_rt_shared -Wl,--as-needed
  ${CMAKE_DL_LIBS})
target_link_options(launchcheck_shim PRIVATE LINKER:-z,nodelete)
