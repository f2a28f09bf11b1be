# A cross-build compiles its kernels with a simcu-nvcc that was built for this machine, and makes none for the target.
if(NOT EXISTS "${SIMCU_NVCC}")
  message(FATAL_ERROR "SIMCU_NVCC is '${SIMCU_NVCC}'; a cross-build needs the path of a simcu-nvcc for this machine")
endif()
find_program(SIMCU_CLANG clang++-19 NO_CMAKE_FIND_ROOT_PATH REQUIRED)

set(clang_target "--target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")
include(device/libraries.cmake)

add_executable(simcu::nvcc IMPORTED GLOBAL)
set_target_properties(simcu::nvcc PROPERTIES IMPORTED_LOCATION "${SIMCU_NVCC}")
set_property(GLOBAL PROPERTY SIMCU_TARGET_FLAGS ${clang_target} "--target-prefix=${SIMCU_STAGE}")
set_property(GLOBAL PROPERTY SIMCU_COMPILER_FILES simcu_device_libraries ${device_libraries})
