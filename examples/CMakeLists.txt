# simcu_example(NAME FILE EXPECTED_OUTPUT_REGEX [LIBRARY...]) builds example-NAME, and tests what it prints.
function(simcu_example name file expected)
  add_executable(example-${name})
  simcu_own_target(example-${name})
  if(file MATCHES "\\.cu$")
    simcu_add_kernels(example-${name} ${file})
  else()
    target_sources(example-${name} PRIVATE ${file})
  endif()
  target_link_libraries(example-${name} PRIVATE simcu::simcu ${ARGN})
  add_test(NAME example.${name} COMMAND example-${name})
  # CTest ignores the exit status of a test that has a pattern, so a finding is matched too.
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}" FAIL_REGULAR_EXPRESSION "simcu: ;terminate"
                       ENVIRONMENT "SIMCU_BACKEND=sim;SIMCU_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

simcu_example(foreign-buffer foreign_buffer.cu "^1 2 9 16 with 0 bytes allocated by simcu")
simcu_example(mapped-image mapped_image.cu "40x30, gray8, mapped.: red is 76, white is 255")

add_subdirectory(filter)
simcu_example(runtime_kernel runtime_kernel.cpp "^10 12 14 16 \n7 7 7 7 \n.*argument 2: incompatible dtype")
simcu_example(gufunc gufunc.cpp "^row 0: total 6, peak at 2\nrow 1: total 15, peak at 0\nscaled: 2 4 6 12 10 8")
add_dependencies(example-runtime_kernel simcu_run_time_compiler)
add_dependencies(example-gufunc simcu_run_time_compiler)

find_package(xtensor QUIET)
if(xtensor_FOUND)
  simcu_example(xtensor xtensor.cpp "last column: 30 60\nin place: 61" xtensor)
endif()
find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  simcu_example(eigen eigen.cu "centre: -1 2 5\nlargest y: 3" Eigen3::Eigen)
endif()
