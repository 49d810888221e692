# Installs what the Python package holds.

# A cluster's libstdc++ is often older than the compiler that built these.
foreach(program launchcheck-run launchcheck-report)
  target_link_options(${program} PRIVATE -static-libstdc++)
endforeach()
install(TARGETS launchcheck-run launchcheck-report launchcheck_rt_shared
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS launchcheck_shim LIBRARY DESTINATION lib/launchcheck)
install(DIRECTORY docs/rules DESTINATION share/launchcheck)
if(NOT LAUNCHCHECK_RUNTIME_ONLY)
  target_link_options(launchcheck PRIVATE -static-libstdc++)
  install(TARGETS launchcheck RUNTIME DESTINATION bin)
  install(DIRECTORY tools/compat DESTINATION share/launchcheck)
  install(DIRECTORY ${LAUNCHCHECK_CLANG_HEADERS}/ DESTINATION share/launchcheck/clang/include)
endif()
