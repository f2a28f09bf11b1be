if(CMAKE_CROSSCOMPILING)
  include(prebuilt.cmake)
  return()
endif()

find_package(LLVM 19.1 CONFIG QUIET HINTS /usr/lib/llvm-19)
if(LLVM_FOUND)
  find_program(SIMCU_CLANG clang++ PATHS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH)
endif()
if(NOT LLVM_FOUND OR NOT SIMCU_CLANG)
  message(FATAL_ERROR "The simulator needs LLVM 19 and its Clang. Run ci/setup, set LLVM_DIR, or pass -DSIMCU_WITH_SIM=OFF.")
endif()

function(simcu_llvm_target target)
  simcu_own_target(${target})
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE LLVM)
  # The time goes in LLVM's own library, and its headers are slow to optimise.
  target_compile_options(${target} PRIVATE -O0 $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
endfunction()

add_executable(simcu-nvcc
  driver/commands.cpp
  driver/compile.cpp
  driver/device_code.cpp
  driver/device_link.cpp
  driver/hints.cpp
  driver/main.cpp
  driver/options.cpp
  driver/toolchain.cpp
  gpu/ptx.cpp
  lower/arithmetic.cpp
  lower/atomics.cpp
  lower/bind.cpp
  lower/codegen.cpp
  lower/copied_locals.cpp
  lower/debugger.cpp
  lower/flatten.cpp
  lower/homes.cpp
  lower/images.cpp
  lower/instrument.cpp
  lower/ir.cpp
  lower/marks.cpp
  lower/nans.cpp
  lower/origins.cpp
  lower/program.cpp
  lower/reads.cpp
  lower/retarget.cpp
  lower/tables.cpp
  lower/variables.cpp
  ptx/arithmetic.cpp
  ptx/bits.cpp
  ptx/collective.cpp
  ptx/instruction.cpp
  ptx/memory.cpp
  ptx/real.cpp
  ptx/syntax.cpp
  ptx/translate.cpp
  vector/accesses.cpp
  vector/control.cpp
  vector/flow.cpp
  vector/prepare.cpp
  vector/regions.cpp
  vector/values.cpp
  vector/vectorise.cpp
  vector/warps.cpp)
add_executable(simcu::nvcc ALIAS simcu-nvcc)
simcu_llvm_target(simcu-nvcc)
simcu_batch(simcu-nvcc 12)
simcu_stage(simcu-nvcc bin)
set_target_properties(simcu-nvcc PROPERTIES EXPORT_NAME nvcc INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(simcu-nvcc PRIVATE Threads::Threads)
target_compile_definitions(simcu-nvcc PRIVATE "SIMCU_CLANG=\"${SIMCU_CLANG}\"" "SIMCU_VERSION=\"${PROJECT_VERSION}\"")

add_library(simcu_host_pass MODULE host/plugin.cpp)
simcu_llvm_target(simcu_host_pass)
simcu_stage(simcu_host_pass lib/simcu)
set_target_properties(simcu_host_pass PROPERTIES PREFIX "" OUTPUT_NAME host_pass)

include(device/libraries.cmake)
add_dependencies(simcu-nvcc simcu_device_libraries simcu_host_pass)
set_property(GLOBAL PROPERTY SIMCU_COMPILER_FILES simcu_host_pass ${device_libraries})
