# launchcheck_enable(target [MODE check|instrument|repair] [OPTIONS option...])
#
# OPTIONS are the plugin's, such as "error" or "enable=unbounded-dim".
function(launchcheck_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" MODE OPTIONS)
  if(NOT arg_MODE)
    set(arg_MODE check)
  endif()
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_MODE MATCHES "^(check|instrument|repair)$")
    message(FATAL_ERROR "usage: launchcheck_enable(target [MODE check|instrument|repair] [OPTIONS option...])")
  endif()
  # Some projects compile their CUDA as C++.
  set(language CXX)
  if(CMAKE_CUDA_COMPILER_LOADED)
    set(language CUDA)
  endif()
  get_target_property(major LaunchCheck::Plugin LAUNCHCHECK_LLVM_MAJOR)
  set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")

  if(compiler MATCHES "^Clang ${major}\\.")
    _launchcheck_use_plugin(${target} ${language} ${arg_MODE} "${arg_OPTIONS}")
  elseif(compiler MATCHES "^Clang")
    message(FATAL_ERROR "LaunchCheck's plugin is for Clang ${major}, and the ${language} compiler is ${compiler}. "
      "Use Clang ${major}, or run 'launchcheck -p' on the build folder.")
  elseif(arg_MODE STREQUAL "check")
    _launchcheck_use_checker(${target} "${arg_OPTIONS}")
  else()
    message(FATAL_ERROR "MODE ${arg_MODE} needs Clang ${major} as the ${language} compiler, which is ${compiler}. "
      "With nvcc, use MODE check, and run the program under launchcheck-run, which corrects with --mode=repair.")
  endif()
endfunction()

function(_launchcheck_use_plugin target language mode options)
  if(NOT mode STREQUAL "check")
    list(APPEND options ${mode})
    # A static library passes this on to the program that links it.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES LaunchCheck::Runtime)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
      "$<BUILD_INTERFACE:$<LINK_ONLY:LaunchCheck::Runtime>>")
  endif()
  list(TRANSFORM options PREPEND -fplugin-arg-launchcheck-)
  foreach(flag "-fplugin=$<TARGET_FILE:LaunchCheck::Plugin>" ${options})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
  endforeach()
  foreach(folder IN LISTS CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES CUDAToolkit_INCLUDE_DIRS)
    if(EXISTS "${folder}/cccl")
      target_compile_options(${target} PRIVATE "-idirafter${folder}/cccl")
    endif()
  endforeach()
  # Objects wait for a custom target, and not for a library to be linked.
  if(NOT TARGET launchcheck-plugin-ready)
    add_custom_target(launchcheck-plugin-ready COMMAND ${CMAKE_COMMAND} -E true)
    add_dependencies(launchcheck-plugin-ready LaunchCheck::Plugin)
  endif()
  add_dependencies(${target} launchcheck-plugin-ready)
endfunction()

function(_launchcheck_use_checker target options)
  if(NOT "error" IN_LIST options)
    list(APPEND options exit-zero)
  endif()
  list(REMOVE_ITEM options error)
  list(TRANSFORM options PREPEND --)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.launchcheck)
  add_custom_command(OUTPUT ${stamp}
    COMMAND LaunchCheck::Checker -p ${CMAKE_BINARY_DIR} --cmake-target=${target} ${options}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS $<TARGET_OBJECTS:${target}>
    COMMENT "Checking the kernel launches of ${target}" VERBATIM)
  add_custom_target(${target}-launchcheck ALL DEPENDS ${stamp})
  add_dependencies(${target}-launchcheck ${target})
endfunction()
