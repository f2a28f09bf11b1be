# A project that uses simcu. Copy this folder to start your own.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

set(SIMCU_URL "" CACHE STRING "A source folder or archive of simcu to build along; empty to use an installed one")
if(SIMCU_URL)
  include(FetchContent)
  FetchContent_Declare(simcu URL "${SIMCU_URL}")
  FetchContent_MakeAvailable(simcu)
else()
  find_package(simcu REQUIRED)
endif()

add_executable(scale)
simcu_add_kernels(scale scale.cu)

add_library(axpy)
simcu_add_kernels(axpy axpy.cu)

enable_testing()
add_executable(axpy_test axpy_test.cpp)
target_link_libraries(axpy_test PRIVATE axpy)
add_test(NAME axpy COMMAND axpy_test)
