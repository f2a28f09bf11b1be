# Headers that have nothing of their own to declare. Without them, a CUDA Toolkit's might be found and fail obscurely.
set(folder "${SIMCU_STAGE}/include/simcu-cuda")
file(REMOVE "${folder}")
file(MAKE_DIRECTORY "${folder}")
file(GLOB written CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_LIST_DIR}/include" "${CMAKE_CURRENT_LIST_DIR}/include/*")
foreach(name IN LISTS written)
  file(CREATE_LINK "${CMAKE_CURRENT_LIST_DIR}/include/${name}" "${folder}/${name}" SYMBOLIC)
endforeach()

set(generated_headers "")
function(simcu_generate_headers text)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${folder}/${name}" CONTENT "${text}\n")
    list(APPEND generated_headers "${folder}/${name}")
  endforeach()
  set(generated_headers "${generated_headers}" PARENT_SCOPE)
endfunction()
macro(simcu_refuse_headers feature)
  simcu_generate_headers("#error \"simcu does not support ${feature}\"" ${ARGN})
endmacro()

simcu_generate_headers("#include <cuda_runtime.h>"
  builtin_types.h channel_descriptor.h common_functions.h cuda_device_runtime_api.h device_atomic_functions.h
  device_double_functions.h device_functions.h device_types.h host_config.h math_functions.h sm_20_atomic_functions.h
  sm_20_intrinsics.h sm_30_intrinsics.h sm_32_atomic_functions.h sm_32_intrinsics.h sm_35_atomic_functions.h
  sm_35_intrinsics.h sm_60_atomic_functions.h sm_61_intrinsics.h texture_types.h)
simcu_generate_headers("#include <nvtx3/nvToolsExt.h>" nvToolsExt.h)

simcu_refuse_headers("cuBLAS" cublas.h cublas_api.h cublas_v2.h cublasLt.h cublasXt.h)
simcu_refuse_headers("cuDNN" cudnn.h)
simcu_refuse_headers("cuFFT" cufft.h cufftw.h cufftXt.h)
simcu_refuse_headers("cuSOLVER" cusolverDn.h cusolverSp.h)
simcu_refuse_headers("cuSPARSE" cusparse.h cusparse_v2.h)
simcu_refuse_headers("NCCL" nccl.h)
simcu_refuse_headers("NPP" npp.h nppi.h npps.h)
simcu_refuse_headers("NVRTC, but has simcu::Module" nvrtc.h)
simcu_refuse_headers("tensor-core instructions" mma.h)
simcu_refuse_headers("floats of 8 bits or fewer" cuda_fp4.h cuda_fp6.h cuda_fp8.h)
simcu_refuse_headers("graphics interoperation" cuda_egl_interop.h cuda_gl_interop.h cuda_vdpau_interop.h)
simcu_refuse_headers("asynchronous barriers and pipelines" cuda_awbarrier.h cuda_pipeline.h)
