include("${CMAKE_CURRENT_LIST_DIR}/simcu-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/simcu-kernels.cmake")
