# Installs the run-time half alone, as the Python package holds it.

# A cluster's libstdc++ is often older than the compiler that built these.
foreach(program launchcheck-run launchcheck-report)
  target_link_options(${program} PRIVATE -static-libstdc++)
endforeach()
install(TARGETS launchcheck-run launchcheck-report launchcheck_rt_shared launchcheck_audit
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY docs/rules DESTINATION share/launchcheck)
