find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(LAUNCHCHECK_LIT NAMES lit llvm-lit lit.py REQUIRED
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)

# A linker with a sysroot, as conda's has, would look for an absolute path there.
set(CMAKE_BUILD_RPATH $ORIGIN)
# By conda's default, the stand-in's own path would win over LD_LIBRARY_PATH.
add_link_options(LINKER:--enable-new-dtags)

add_library(StandInVerdict STATIC StandIn/Verdict.cpp)
target_link_libraries(StandInVerdict PUBLIC LaunchCheckCUDAHeaders)
add_library(StandInMachine SHARED StandIn/Machine.cpp)
target_include_directories(StandInMachine PUBLIC StandIn)
target_link_libraries(StandInMachine PUBLIC StandInVerdict)
launchcheck_sources(StandIn/Driver)
add_library(StandInDriver SHARED ${sources})
target_link_options(StandInDriver PRIVATE LINKER:-Bsymbolic)
add_library(StandInCupti SHARED StandIn/Cupti.cpp)
add_library(StandInStatic STATIC StandIn/Cudart.cpp StandIn/Verdict.cpp)
add_library(StandIn SHARED $<TARGET_OBJECTS:StandInStatic>)
foreach(library StandIn StandInCupti StandInDriver StandInStatic)
  target_link_libraries(${library} PRIVATE StandInMachine ${CMAKE_DL_LIBS})
endforeach()
add_dependencies(StandIn StandInCupti StandInDriver StandInStatic)
set_target_properties(StandIn StandInCupti StandInDriver StandInMachine StandInStatic PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY stand-in ARCHIVE_OUTPUT_DIRECTORY stand-in)
set_target_properties(StandIn PROPERTIES OUTPUT_NAME cudart)
set_target_properties(StandInStatic PROPERTIES OUTPUT_NAME cudart_stand_in)
set_target_properties(StandInDriver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(StandInCupti PROPERTIES OUTPUT_NAME cupti SOVERSION 13)

# Tests link these with code that they compile.
add_library(SoundnessHarness STATIC Soundness/Harness.cpp StandIn/Verdict.cpp)
target_link_libraries(SoundnessHarness PRIVATE LaunchCheckCUDAHeaders)
add_library(TwinHarness STATIC Instrument/Inputs/TwinHarness.cpp)
set_target_properties(StandInVerdict SoundnessHarness TwinHarness PROPERTIES ARCHIVE_OUTPUT_DIRECTORY .)

add_executable(write-twins Ptx/Inputs/WriteTwins.cpp)
target_link_libraries(write-twins PRIVATE LaunchCheckPtx)
set_target_properties(write-twins PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

launchcheck_sources(Unit)
add_executable(UnitTests ${sources})
target_include_directories(UnitTests PRIVATE ../lib/Analysis ../lib/Ptx)
target_link_libraries(UnitTests PRIVATE LaunchCheckAnalysis LaunchCheckNvcc LaunchCheckPlan LaunchCheckPtx StandInVerdict
  GTest::gtest_main ${LAUNCHCHECK_CLANG_LIBRARIES})
target_compile_definitions(UnitTests PRIVATE INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/Unit/Inputs")
set_target_properties(UnitTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_custom_target(check-launchcheck
  COMMAND ${LAUNCHCHECK_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR} USES_TERMINAL)
add_dependencies(check-launchcheck LaunchCheckTidy launchcheck launchcheck-clang++ launchcheck-run
  StandIn SoundnessHarness TwinHarness UnitTests write-twins)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(Fuzz)
endif()
