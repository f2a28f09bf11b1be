# The folders are fixed, since simcu-nvcc finds its files relative to itself.
install(TARGETS simcu simcu-info EXPORT simcu LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(DIRECTORY api/include/simcu DESTINATION include)
if(TARGET simcu_kernels)
  install(TARGETS simcu_kernels LIBRARY DESTINATION lib)
endif()
if(SIMCU_WITH_SIM)
  install(TARGETS simcu_cudart simcu-nvcc EXPORT simcu LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
  install(TARGETS simcu_host_pass LIBRARY DESTINATION lib/simcu)
  install(FILES "${SIMCU_STAGE}/lib/simcu/math.bc" "${SIMCU_STAGE}/lib/simcu/intrinsics.bc" DESTINATION lib/simcu)
  install(FILES tools/gdb/simcu.py DESTINATION share/simcu)
endif()

install(EXPORT simcu NAMESPACE simcu:: FILE simcu-targets.cmake DESTINATION lib/cmake/simcu)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/simcu-config-version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES cmake/simcu-config.cmake cmake/simcu-kernels.cmake "${PROJECT_BINARY_DIR}/package/simcu-config-version.cmake"
        DESTINATION lib/cmake/simcu)
