# The tests import the package from the build tree. An installed one registers its pytest plugin by itself.
function(add_python_test name backend)
  add_test(NAME ${name} COMMAND "${SIMCU_PYTHON}" -m pytest -q -p no:cacheprovider --simcu-backend=${backend}
                                "${CMAKE_CURRENT_SOURCE_DIR}")
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    "PYTHONPATH=${SIMCU_STAGE}/python" PYTHONDONTWRITEBYTECODE=1 PYTEST_PLUGINS=simcu._pytest_plugin
    "HYPOTHESIS_STORAGE_DIRECTORY=${CMAKE_CURRENT_BINARY_DIR}/hypothesis" "SIMCU_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache"
    SIMCU_CHECKS=all SIMCU_SIM_DEVICES=sm_80,sm_80)
endfunction()

add_python_test(python.sim sim)
if(TARGET simcu_stand_in)
  add_python_test(python.cuda_stand_in cuda)
  set_tests_properties(python.cuda_stand_in PROPERTIES
    ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:simcu_stand_in>"
    FAIL_REGULAR_EXPRESSION "driver misuse")
else()
  add_test(NAME python.cuda_stand_in COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: GPU code needs the CUDA Toolkit")
  set_tests_properties(python.cuda_stand_in PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endif()
