"""Compiles and runs the C++ in the README and the manual."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```cpp\n(.*?)^```\n(?:\n```console\n\$ .*?\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
EXAMPLES = [
    (page.name, code, output)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for code, output in BLOCK.findall(page.read_text())
]

# What the fragments take for granted.
SETTING = """#include <simcu/algorithms.hpp>
#include <simcu/simcu.hpp>
__global__ void add_one(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x] + 1; }
__global__ void scale(float* data) { data[threadIdx.x] *= 2; }
__global__ void fill(float* data) { data[threadIdx.x] = 0; }
__global__ void add_frame(const float* frame, float* total) { total[threadIdx.x] += frame[threadIdx.x]; }
__global__ void faulty(float* data) { __shared__ float one; one = threadIdx.x; }
auto negate = add_one;
template <class Body> __global__ void run_body(Body body) { body(threadIdx.x); }
int main(int, char** argv) {
  const int which = atoi(argv[1]), n = 20, grid = 1, block = 64, bytes = 256, too_many_bytes = 512;
  auto a = simcu::zeros<float>({4, 3}), matrix = a, xs = simcu::zeros<float>(40), ys = xs;
  auto whole = simcu::zeros<float>(64);
  float *in = whole.data(), *frame = in, *table = in, *small = in, *data = xs.data(), *workspace = in;
  float *out, *temp, *total, *pinned, host[128];
  std::vector<float> host_vector(64);
  simcu::Context context;
  simcu::Buffer buffer = context.new_buffer(4);
  cudaStream_t owner, consumer, upload, compute;
  for (cudaStream_t* each : {&owner, &consumer, &upload, &compute}) cudaStreamCreate(each);
  cudaMalloc(&out, bytes), cudaMallocHost(&pinned, bytes), cudaMallocAsync(&temp, bytes, owner);
  cudaDeviceSynchronize(), cudaMemset(temp, 0, bytes), memset(pinned, 0, bytes), cudaDeviceSynchronize();
"""
IN_KERNEL = """run_body<<<1, 96>>>([=] __device__(int t) {
  __shared__ float tile[96];
  volatile int* flag = reinterpret_cast<int*>(in);
  [[maybe_unused]] const int i = 0;
  SETUP
  CODE
});"""
# By a part of the fragment: what must come before it in a kernel.
KERNEL_FRAGMENTS = {
    "data[blockIdx.x": "",
    "<float4*>": "float4 v{};",
    "tile[t] = ": "if (t >= 64) return;",
    "if (t < 64) __sync": "",
    "__shfl_down_sync": "float v = 0; struct Later { __device__ ~Later() { __syncthreads(); } } later;",
    "*flag == 0": "",
}
# The first is a call's outline, and the second needs two processes.
NOT_RUN = {"arguments...": None, "open_ipc_buffer": "if (which < 0) {{ {} }}"}


def in_main(code):
    for part, form in NOT_RUN.items():
        if part in code:
            return form.format(code) if form else ""
    for part, setup in KERNEL_FRAGMENTS.items():
        if part in code:
            return IN_KERNEL.replace("SETUP", setup).replace("CODE", code)
    return code


def kind_shown_by(code):
    """The finding whose section of findings.md holds the fragment."""
    before = (ROOT / "docs/findings.md").read_text().split(code)[0]
    heading = re.findall(r"^#+ (.*)", before, re.MULTILINE)[-1]
    return re.findall(r"[a-z]+(?:-[a-z]+)*", heading) if "CaptureFindings" not in code else []


@pytest.mark.parametrize("example", [each for each in EXAMPLES if "int main" in each[1]], ids=lambda each: each[0])
def test_a_program_prints_what_its_page_says(build, run, example):
    _, code, output = example
    done = run(build(code))
    assert output.splitlines()[0] in (done.stdout + done.stderr).splitlines()
    assert done.returncode == (66 if output.startswith("simcu:") else 0)


def test_fragments_run_and_only_the_faulty_ones_are_reported(build, run, tmp_path):
    fragments = [(page, code) for page, code, _ in EXAMPLES if "int main" not in code]
    cases = [f"if (which == {number}) {{\n{in_main(code)}\n}}\n" for number, (_, code) in enumerate(fragments)]
    program = build(SETTING + "".join(cases) + "cudaDeviceSynchronize(); }", "-w")
    for number, (page, code) in enumerate(fragments):
        done = run(program, str(number), SIMCU_CACHE_DIR=tmp_path)
        kinds = kind_shown_by(code) if page == "findings.md" else []
        found = re.findall(r"^simcu: ([a-z-]+):", done.stderr, re.MULTILINE)
        assert (done.returncode, found[0] in kinds if found else not kinds) == (66 if kinds else 0, True), (
            code,
            done.stderr,
        )
