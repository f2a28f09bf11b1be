find_path(SIMCU_STB_INCLUDE stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(SIMCU_STB stb REQUIRED)

add_executable(simcu-filter image.cpp)
simcu_own_target(simcu-filter)
simcu_add_kernels(simcu-filter filter.cu)
target_include_directories(simcu-filter SYSTEM PRIVATE "${SIMCU_STB_INCLUDE}")
target_link_libraries(simcu-filter PRIVATE "${SIMCU_STB}")
