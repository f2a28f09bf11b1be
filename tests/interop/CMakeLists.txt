# Like tests/conformance, it runs on every backend. It is a program of its own since these libraries compile slowly.
find_package(xtensor REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(dlpack REQUIRED)

simcu_test_program(simcu_interop algorithms.cu dlpack.cpp eigen.cu model.cpp random_chains.cu xtensor.cu)
target_link_libraries(simcu_interop PRIVATE xtensor Eigen3::Eigen dlpack::dlpack)
simcu_test_on_simulator(interop.sim simcu_interop SIMCU_CHECKS=all)
simcu_test_on_simulator(interop.sim.unchecked simcu_interop SIMCU_CHECKS=off)
