"""The variables that choose a program's backend and simulated devices."""

import pytest

SOURCE = """
#include <simcu/simcu.hpp>

__device__ int launches;
__global__ void count(int* out) { *out = ++launches; }

template <class Action>
void print_refusal(Action action) {
  try {
    action();
  } catch (const simcu::Error& error) {
    std::cout << error.what() << '\\n';
  }
}

void use_two_devices() {
  const simcu::Stream first;
  const simcu::DeviceArray<int> here({1}, first);
  for (int i = 0; i < 3; ++i) simcu::launch(count, {1, 1}, here);
  simcu::set_device(1);
  const simcu::DeviceArray<int> there({1});
  simcu::launch(count, {1, 1}, there);
  std::cout << there.to_vector()[0];
  there.copy_to_device(here);
  std::cout << ' ' << there.to_vector()[0];
  simcu::launch(count, {1, 1}, there);
  here.copy_to_device(there);
  std::cout << ' ' << here.to_vector()[0] << '\\n';
  print_refusal([&] { simcu::launch(count, {1, 1, first}, there); });
}

int main(int, char** arguments) {
  const std::string job = arguments[1];
  if (job == "runtime") return cudaFree(nullptr);
  if (job == "two") use_two_devices();
  if (job == "launch") print_refusal([] { simcu::launch(count, {1, 1}, simcu::DeviceArray<int>({1})); });
  if (job == "list") print_refusal([] {
    std::cout << simcu::backend_name();
    for (int i = 0; i < simcu::device_count(); ++i) {
      const simcu::DeviceProperties& device = simcu::device_properties(i);
      std::cout << ' ' << device.major << device.minor << ':' << device.shared_per_block_opt_in;
    }
  });
}
"""


@pytest.fixture(scope="module")
def program(build, run):
    built = build(SOURCE)
    return lambda job, **variables: run(built, job, **{"SIMCU_BACKEND": "sim", **variables})


def test_the_backend_is_named_in_any_case(program):
    assert program("list", SIMCU_BACKEND="SiM").stdout == "sim 80:166912"


@pytest.mark.parametrize(
    ("variable", "value", "choices"),
    [
        ("SIMCU_BACKEND", "opencl", ["sim", "auto"]),
        ("SIMCU_SIM_DEVICES", "sm_61", ["sm_75", "sm_80", "sm_90"]),
        ("SIMCU_SIM_WORKERS", "0", ["from 1 to"]),
        ("SIMCU_SIM_WORKERS", "many", ["from 1 to"]),
        ("SIMCU_SIM_SEED", "-1", ["from 0 to"]),
        ("SIMCU_SIM_SEED", "99999999999999999999", ["from 0 to"]),
    ],
)
def test_a_bad_value_lists_the_choices(variable, value, choices, program):
    thrown = program("list", **{variable: value})
    # The runtime API cannot throw, and few programs check its status.
    fatal = program("runtime", **{variable: value})
    assert fatal.returncode == 1
    for message in (thrown.stdout, fatal.stderr):
        assert [word for word in (variable, f"'{value}'", *choices) if word not in message] == [], message


def test_each_device_has_its_profile(program):
    assert program("list", SIMCU_SIM_DEVICES="sm_75,SM_86,sm_90").stdout == "sim 75:65536 86:101376 90:232448"


@pytest.mark.parametrize("checks", ["all", "off"])
def test_devices_keep_their_own_variables_and_copy_to_each_other(checks, program):
    done = program("two", SIMCU_SIM_DEVICES="sm_80,sm_90", SIMCU_CHECKS=checks)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "1 3 2\nlaunch: an array is on device 1, the stream on device 0\n"


def test_a_device_older_than_the_code_names_the_flag(program):
    message = program("launch", SIMCU_SIM_DEVICES="sm_75").stdout
    assert "program.cu was compiled for sm_80" in message
    assert "-arch=sm_75" in message
