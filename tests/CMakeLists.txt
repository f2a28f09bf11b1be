if(NOT SIMCU_WITH_SIM)
  message(FATAL_ERROR "The tests need the simulator, also to stand in for a GPU; leave SIMCU_WITH_SIM on")
endif()

# Static, so that a test program runs on a machine with no Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_library(simcu_test_main OBJECT support/main.cpp)
simcu_own_target(simcu_test_main)
target_include_directories(simcu_test_main PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(simcu_test_main PUBLIC Boost::unit_test_framework simcu::simcu)

# A Boost.Test program from .cpp and .cu files. OPTIONS go to simcu-nvcc.
function(simcu_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS")
  set(host_sources ${arg_UNPARSED_ARGUMENTS})
  set(kernel_sources ${arg_UNPARSED_ARGUMENTS})
  list(FILTER host_sources EXCLUDE REGEX "\\.cu$")
  list(FILTER kernel_sources INCLUDE REGEX "\\.cu$")
  add_executable(${name} ${host_sources})
  simcu_own_target(${name})
  target_compile_options(${name} PRIVATE -O0 -g1)
  target_link_libraries(${name} PRIVATE simcu_test_main)
  add_dependencies(${name} simcu_kernels)
  if(kernel_sources)
    simcu_add_kernels(${name} ${kernel_sources}
      OPTIONS -O0 -UNDEBUG -Xcompiler=-Wall,-Wextra $<$<BOOL:${SIMCU_WERROR}>:-Xcompiler=-Werror> ${arg_OPTIONS})
  endif()
endfunction()

# Runs a pytest file. It finds the build tree, which has the layout of an install, in SIMCU_PREFIX.
function(simcu_add_pytest name file)
  add_test(NAME ${name} COMMAND "${SIMCU_PYTEST}" -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "SIMCU_PREFIX=${SIMCU_STAGE};PYTHONDONTWRITEBYTECODE=1")
endfunction()
find_program(SIMCU_PYTEST NAMES pytest-3 pytest REQUIRED)

add_subdirectory(conformance)
add_subdirectory(interop)
add_subdirectory(compiler)
add_subdirectory(findings)
add_subdirectory(cases)
add_subdirectory(debugging)
if(SIMCU_WITH_CUDA)
  add_subdirectory(cuda_backend)
endif()
add_subdirectory(module)
