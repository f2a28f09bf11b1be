add_library(simcu_cuda OBJECT
  callbacks.cpp
  contexts.cpp
  driver.cpp
  gpu.cpp
  gpu_copies.cpp
  gpu_graphs.cpp
  gpu_ipc.cpp
  gpu_kernels.cpp
  gpu_memory.cpp
  gpu_streams.cpp
  releases.cpp)
simcu_own_target(simcu_cuda)
simcu_batch(simcu_cuda 12)
target_sources(simcu PRIVATE $<TARGET_OBJECTS:simcu_cuda>)
