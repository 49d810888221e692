include("${CMAKE_CURRENT_LIST_DIR}/LaunchCheckTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LaunchCheckEnable.cmake")
