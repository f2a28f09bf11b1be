# The bitcode that simcu-nvcc links into kernels. It follows the target's calling convention.
foreach(library math intrinsics)
  set(bitcode "${SIMCU_STAGE}/lib/simcu/${library}.bc")
  add_custom_command(OUTPUT "${bitcode}"
    COMMAND "${SIMCU_CLANG}" ${clang_target} -std=c++17 -O2 -fPIC -fno-exceptions -fno-math-errno -ffp-contract=off -fno-vectorize
            -fno-slp-vectorize -fno-unroll-loops -fno-stack-protector ${simcu_warnings} "-I${PROJECT_SOURCE_DIR}" -emit-llvm
            -c "${CMAKE_CURRENT_SOURCE_DIR}/device/${library}.cpp" -o "${bitcode}"
    DEPENDS "device/${library}.cpp" device/elementary.hpp "${PROJECT_SOURCE_DIR}/sim/kernel_abi.hpp"
    VERBATIM)
  list(APPEND device_libraries "${bitcode}")
endforeach()
add_custom_target(simcu_device_libraries ALL DEPENDS ${device_libraries})
