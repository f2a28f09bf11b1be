// The runtime's error codes: X(name, value, description).
#pragma once

#define SIMCU_FOR_EACH_ERROR(X)                                                                  \
  X(cudaSuccess, 0, "no error")                                                                  \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                                \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                               \
  X(cudaErrorInitializationError, 3, "initialization error")                                     \
  X(cudaErrorCudartUnloading, 4, "the runtime is shutting down")                                 \
  X(cudaErrorProfilerDisabled, 5, "the profiler is off")                                         \
  X(cudaErrorInvalidConfiguration, 9, "invalid launch configuration")                            \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch")                                             \
  X(cudaErrorInvalidSymbol, 13, "not a device symbol")                                           \
  X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                                     \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                 \
  X(cudaErrorInvalidTexture, 18, "invalid texture")                                              \
  X(cudaErrorInvalidTextureBinding, 19, "invalid texture binding")                               \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                         \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction")                               \
  X(cudaErrorInvalidFilterSetting, 26, "invalid texture filter")                                 \
  X(cudaErrorInvalidNormSetting, 27, "invalid texture normalisation")                            \
  X(cudaErrorStubLibrary, 34, "the CUDA driver is only a stub")                                  \
  X(cudaErrorInsufficientDriver, 35, "the CUDA driver is missing or too old")                    \
  X(cudaErrorDuplicateVariableName, 43, "two variables have one name")                           \
  X(cudaErrorDuplicateTextureName, 44, "two textures have one name")                             \
  X(cudaErrorDuplicateSurfaceName, 45, "two surfaces have one name")                             \
  X(cudaErrorDevicesUnavailable, 46, "the devices are busy or unavailable")                      \
  X(cudaErrorIncompatibleDriverContext, 49, "the context does not suit the runtime")             \
  X(cudaErrorMissingConfiguration, 52, "the launch has no configuration")                        \
  X(cudaErrorLaunchMaxDepthExceeded, 65, "launches are nested too deep")                         \
  X(cudaErrorLaunchFileScopedTex, 66, "a nested launch uses a file's texture")                   \
  X(cudaErrorLaunchFileScopedSurf, 67, "a nested launch uses a file's surface")                  \
  X(cudaErrorSyncDepthExceeded, 68, "waits are nested too deep")                                 \
  X(cudaErrorInvalidDeviceFunction, 98, "not a kernel")                                          \
  X(cudaErrorNoDevice, 100, "no CUDA device was found")                                          \
  X(cudaErrorInvalidDevice, 101, "invalid device number")                                        \
  X(cudaErrorStartupFailure, 127, "the runtime could not start")                                 \
  X(cudaErrorInvalidKernelImage, 200, "invalid kernel image")                                    \
  X(cudaErrorDeviceUninitialized, 201, "invalid context")                                        \
  X(cudaErrorMapBufferObjectFailed, 205, "the buffer could not be mapped")                       \
  X(cudaErrorUnmapBufferObjectFailed, 206, "the buffer could not be unmapped")                   \
  X(cudaErrorAlreadyMapped, 208, "already mapped")                                               \
  X(cudaErrorNoKernelImageForDevice, 209, "the program has no code for this device")             \
  X(cudaErrorECCUncorrectable, 214, "an uncorrectable memory error")                             \
  X(cudaErrorUnsupportedLimit, 215, "the device has no such limit")                              \
  X(cudaErrorDeviceAlreadyInUse, 216, "another thread has the device")                           \
  X(cudaErrorPeerAccessUnsupported, 217, "these devices cannot reach each other")                \
  X(cudaErrorInvalidPtx, 218, "the driver could not compile the PTX")                            \
  X(cudaErrorUnsupportedPtxVersion, 222, "the PTX is newer than the driver")                     \
  X(cudaErrorSharedObjectSymbolNotFound, 302, "a shared object's symbol was not found")          \
  X(cudaErrorSharedObjectInitFailed, 303, "a shared object could not start")                     \
  X(cudaErrorOperatingSystem, 304, "a system call failed")                                       \
  X(cudaErrorInvalidResourceHandle, 400, "invalid handle")                                       \
  X(cudaErrorIllegalState, 401, "the resource is in the wrong state")                            \
  X(cudaErrorSymbolNotFound, 500, "symbol not found")                                            \
  X(cudaErrorNotReady, 600, "the work has not finished")                                         \
  X(cudaErrorIllegalAddress, 700, "a kernel made an illegal memory access")                      \
  X(cudaErrorLaunchOutOfResources, 701, "the launch needs too many resources")                   \
  X(cudaErrorLaunchTimeout, 702, "a kernel did not finish and was stopped")                      \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already on")                         \
  X(cudaErrorPeerAccessNotEnabled, 705, "peer access is not on")                                 \
  X(cudaErrorSetOnActiveProcess, 708, "the device is already in use by this process")            \
  X(cudaErrorContextIsDestroyed, 709, "the context was destroyed")                               \
  X(cudaErrorAssert, 710, "an assertion failed in a kernel")                                     \
  X(cudaErrorTooManyPeers, 711, "too many peers")                                                \
  X(cudaErrorHostMemoryAlreadyRegistered, 712, "the host memory is already registered")          \
  X(cudaErrorHostMemoryNotRegistered, 713, "the host memory is not registered")                  \
  X(cudaErrorHardwareStackError, 714, "a kernel overflowed its stack")                           \
  X(cudaErrorIllegalInstruction, 715, "a kernel ran an illegal instruction")                     \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                       \
  X(cudaErrorInvalidAddressSpace, 717, "an operation was used on the wrong kind of memory")      \
  X(cudaErrorInvalidPc, 718, "a kernel jumped to an invalid address")                            \
  X(cudaErrorLaunchFailure, 719, "a kernel failed")                                              \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "the cooperative grid is too large to be resident") \
  X(cudaErrorNotPermitted, 800, "operation not permitted")                                       \
  X(cudaErrorNotSupported, 801, "operation not supported")                                       \
  X(cudaErrorSystemDriverMismatch, 803, "the driver's parts do not match")                       \
  X(cudaErrorStreamCaptureUnsupported, 900, "not allowed during a capture")                      \
  X(cudaErrorStreamCaptureInvalidated, 901, "an earlier error spoiled the capture")              \
  X(cudaErrorStreamCaptureMerge, 902, "two captures would merge")                                \
  X(cudaErrorStreamCaptureUnmatched, 903, "the capture began in another stream")                 \
  X(cudaErrorStreamCaptureUnjoined, 904, "a stream never rejoined the capture")                  \
  X(cudaErrorStreamCaptureIsolation, 905, "captured work depends on other work")                 \
  X(cudaErrorStreamCaptureImplicit, 906, "the default stream would depend on a capture")         \
  X(cudaErrorCapturedEvent, 907, "the event was recorded in a capture")                          \
  X(cudaErrorStreamCaptureWrongThread, 908, "the capture began on another thread")               \
  X(cudaErrorGraphExecUpdateFailure, 910, "the graph could not be updated")                      \
  X(cudaErrorUnknown, 999, "unknown error")
