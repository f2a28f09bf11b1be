# It is linked statically, so that a program needs only libsimcu where it runs.
find_library(SIMCU_BACKTRACE libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
get_filename_component(backtrace_folder "${SIMCU_BACKTRACE}" DIRECTORY)
find_package(nlohmann_json 3 REQUIRED)

if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/platform/${CMAKE_SYSTEM_PROCESSOR}.cpp")
  message(FATAL_ERROR "The simulator does not support the processor ${CMAKE_SYSTEM_PROCESSOR}")
endif()

add_library(simcu_sim OBJECT
  checks/access.cpp
  checks/block_order.cpp
  checks/bounds.cpp
  checks/checks.cpp
  checks/epochs.cpp
  checks/fences.cpp
  checks/hazards.cpp
  checks/host_access.cpp
  checks/launch_checks.cpp
  checks/origins.cpp
  checks/races.cpp
  checks/scalar_access.cpp
  checks/stream_races.cpp
  checks/synchronization.cpp
  checks/uninitialized.cpp
  engine/activity.cpp
  engine/barriers.cpp
  engine/block.cpp
  engine/block_queue.cpp
  engine/device_output.cpp
  engine/entry_points.cpp
  engine/grid.cpp
  engine/launch.cpp
  engine/module.cpp
  engine/stacks.cpp
  engine/vector_blocks.cpp
  engine/warp.cpp
  engine/worker_pool.cpp
  memory/arena.cpp
  memory/cell_table.cpp
  memory/cells.cpp
  memory/device_heap.cpp
  memory/export_record.cpp
  memory/heap.cpp
  memory/imports.cpp
  memory/shadow.cpp
  platform/${CMAKE_SYSTEM_PROCESSOR}.cpp
  platform/${CMAKE_SYSTEM_PROCESSOR}_fibers.cpp
  platform/call_site.cpp
  platform/faults.cpp
  platform/limits.cpp
  platform/linux.cpp
  platform/sanitized_fibers.cpp
  profiles.cpp
  reports/findings.cpp
  reports/json.cpp
  reports/library_idioms.cpp
  reports/output_file.cpp
  reports/report.cpp
  reports/suppressions.cpp
  reports/trace.cpp
  settings.cpp
  simulator.cpp
  simulator_copies.cpp
  simulator_graphs.cpp
  simulator_ipc.cpp
  simulator_kernels.cpp
  simulator_memory.cpp
  simulator_streams.cpp
  streams/captures.cpp
  streams/execution.cpp
  streams/footprint_index.cpp
  streams/history.cpp
  streams/order.cpp
  streams/work.cpp)
simcu_own_target(simcu_sim)
simcu_batch(simcu_sim 10)
target_compile_options(simcu_sim PRIVATE -fno-semantic-interposition)
# Alone, so that the rest of a batch does not use up what the compiler is willing to inline.
set_source_files_properties(checks/scalar_access.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC keeps backtrace.h among its own headers, where Clang does not look.
set_source_files_properties(platform/call_site.cpp PROPERTIES COMPILE_OPTIONS "-idirafter${backtrace_folder}/include")
target_link_libraries(simcu_sim PRIVATE nlohmann_json::nlohmann_json)

target_sources(simcu PRIVATE $<TARGET_OBJECTS:simcu_sim>)
target_link_libraries(simcu PRIVATE "${SIMCU_BACKTRACE}")
