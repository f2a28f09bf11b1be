# Tests the kernels on the simulator, so the runner needs no GPU and no CUDA Toolkit.
# Set the repository variable SIMCU_REPOSITORY to the owner/name that holds simcu.
name: test
on: [push, pull_request]

jobs:
  simulator:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.SIMCU_REPOSITORY }}
          path: simcu
      - name: Install simcu
        run: |
          simcu/ci/setup build
          cmake -S simcu -B simcu/build -G Ninja
          cmake --build simcu/build
          cmake --install simcu/build --prefix /opt/simcu
      - name: Build
        run: |
          cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH=/opt/simcu
          cmake --build build
      - name: Test under three schedules
        run: |
          for seed in 0 1 2; do
            SIMCU_SIM_SEED=$seed ctest --test-dir build --output-on-failure
          done
