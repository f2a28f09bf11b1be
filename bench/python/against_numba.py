"""Times the same kernels, on the same data, in Numba's CUDA simulator and in simcu with all checks on.

usage: pip install . numba && python bench/python/against_numba.py
A time is the least of several, for one launch and its wait. It leaves out compilation and copies.
It is processor time over all threads, which other load on the machine distorts less than the clock's.
"""

import os
import time
from collections.abc import Callable
from typing import Any

os.environ.update(NUMBA_ENABLE_CUDASIM="1", SIMCU_BACKEND="sim", SIMCU_CHECKS="all")

import numpy as np
import simcu
from numba import cuda

BLOCK = 256
BLOCKS = 64
THREADS = BLOCK * BLOCKS

SOURCE = """
__global__ void saxpy(const float* x, const float* y, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * x[i] + y[i];
}

__global__ void dot(const float* x, const float* y, float* out) {
  __shared__ float tile[BLOCK];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  tile[t] = x[i] * y[i];
  __syncthreads();
  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) tile[t] += tile[t + half];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = tile[0];
}
"""


def saxpy(x: Any, y: Any, out: Any) -> None:
    i = cuda.grid(1)
    out[i] = 2 * x[i] + y[i]


def dot(x: Any, y: Any, out: Any) -> None:
    tile = cuda.shared.array(BLOCK, np.float32)
    t, i = cuda.threadIdx.x, cuda.grid(1)
    tile[t] = x[i] * y[i]
    cuda.syncthreads()
    half = BLOCK // 2
    while half > 0:
        if t < half:
            tile[t] += tile[t + half]
        cuda.syncthreads()
        half //= 2
    if t == 0:
        out[cuda.blockIdx.x] = tile[0]


def seconds(library: Any, kernel: Any, inputs: list[Any], expected: Any, repeats: int) -> float:
    arguments = [library.to_device(each) for each in (*inputs, np.zeros_like(expected))]
    times = []
    for _ in range(repeats):
        start = time.process_time()
        kernel[BLOCKS, BLOCK](*arguments)
        library.synchronize()
        times.append(time.process_time() - start)
    np.testing.assert_array_equal(arguments[-1].copy_to_host(), expected)
    return min(times)


def main() -> None:
    # Small whole numbers, so that every order of addition gives the same sums.
    x, y = np.random.default_rng(0).integers(0, 10, (2, THREADS)).astype(np.float32)
    cases: dict[Callable[..., None], Any] = {saxpy: 2 * x + y, dot: (x * y).reshape(BLOCKS, BLOCK).sum(axis=1)}
    module = simcu.Module(SOURCE, options=[f"-DBLOCK={BLOCK}"])
    print(f"| kernel, {THREADS:,} threads | Numba's simulator | simcu, checks on | ratio |\n|---|---|---|---|")
    for function, expected in cases.items():
        theirs = seconds(cuda, cuda.jit(function), [x, y], expected, repeats=2)
        ours = seconds(simcu, module.get_function(function.__name__), [x, y], expected, repeats=20)
        print(f"| {function.__name__} | {theirs * 1e3:,.0f} ms | {ours * 1e3:.2f} ms | {theirs / ours:,.0f} |")


if __name__ == "__main__":
    main()
