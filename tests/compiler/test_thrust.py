"""Thrust, unpatched: its own idioms are silent, and a user's faults inside it are found."""

import pytest

SOURCE = r"""
#include <thrust/device_vector.h>
#include <thrust/device_malloc.h>
#include <thrust/extrema.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>
#include <string>
struct Less {
  __device__ bool operator()(int a, int b) const { return a < b; }
};
struct Odd {
  int* last;
  __device__ bool operator()(int value) const {
    if (last && threadIdx.x == 0) blockIdx.x + blockIdx.y == 1 ? *last = value : value += *last;  // race
    return value % 2;
  }
};
int main(int, char** arguments) {
  const std::string fault = arguments[1];
  thrust::device_vector<int> values(20000, 1), both(20000), cell(1);
  const auto first = values.begin(), last = values.end();
  if (fault == "uninitialized") {
    const thrust::device_ptr<int> fresh = thrust::device_malloc<int>(100);
    thrust::minmax_element(fresh, fresh + 100);
  }
  thrust::device_vector<long> wide(9000, 3);
  thrust::inclusive_scan(wide.begin(), wide.end(), wide.begin());
  printf("%ld ", long(wide.back()));
  thrust::inclusive_scan(values.rbegin(), values.rend(), values.rbegin());
  printf("%ld ", long(thrust::minmax_element(first, last).first - first));
  thrust::sort(first, last, Less{});
  printf("%ld ", long(thrust::set_intersection(first, last, first, first + 15000, both.begin()) - both.begin()));
  printf("%ld ", long(thrust::unique(first, last) - first));
  printf("%ld ", long(thrust::unique_by_key(first, last, both.begin()).first - first));
  const auto kept = thrust::remove_if(first, last, Odd{fault == "global-race" ? cell.data().get() : nullptr});
  printf("%ld %d", long(kept - first), int(kept[-1]));
}
"""


@pytest.fixture(scope="module")
def program(prefix, run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("thrust")
    (folder / "a.cu").write_text(SOURCE)
    done = run(prefix / "bin/simcu-nvcc", "a.cu", cwd=folder)
    if "'thrust/device_vector.h' file not found" in done.stderr:
        pytest.skip("Thrust is not installed")
    assert done.returncode == 0, done.stderr
    return folder / "a.out"


@pytest.mark.parametrize("checks", ["all", "off"])
@pytest.mark.parametrize("seed", [0, 1])
def test_correct_calls_are_right_and_silent(program, run, checks, seed):
    done = run(program, "none", SIMCU_CHECKS=checks, SIMCU_SIM_SEED=seed)
    assert (done.returncode, done.stdout, done.stderr) == (0, "27000 19999 15000 20000 20000 10000 20000", "")


@pytest.mark.parametrize(("kind", "text"), [("uninitialized", "(fresh, fresh + 100)"), ("global-race", "// race")])
def test_a_users_fault_is_found(program, run, kind, text):
    done = run(program, kind, SIMCU_CHECKS="all")
    assert (done.returncode, done.stderr.startswith(f"simcu: {kind}:"), text in done.stderr) == (66, True, True)
