# Installs the run-time half alone, as the Python package holds it.

# A cluster's libstdc++ is often older than the compiler that built these.
foreach(program launchcheck-run launchcheck-report)
  target_link_options(${program} PRIVATE -static-libstdc++)
endforeach()
install(TARGETS launchcheck-run launchcheck-report launchcheck_rt_shared
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS launchcheck_shim LIBRARY DESTINATION lib/launchcheck)
install(DIRECTORY docs/rules DESTINATION share/launchcheck)
