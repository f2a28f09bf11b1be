"""Model-written CUDA programs, each run under several seeds and worker counts.

A faulty one starts with `// expect: KIND[|KIND]`, marks its faulty lines with `// FAULT`, and is correct when
built with -DFIXED. A correct one prints PASS.
"""

import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FAULTY = sorted(HERE.glob("faulty/*.cu"))
CORRECT = sorted(HERE.glob("correct/*.cu"))
SCHEDULES = [{"SIMCU_SIM_SEED": seed, "SIMCU_SIM_WORKERS": workers} for seed in range(6) for workers in (1, 2)]
FINDING = re.compile(r"^simcu: ([a-z-]+):", re.MULTILINE)


@pytest.fixture(scope="module")
def has_cub(prefix, run):
    return run(prefix / "bin/simcu-nvcc", "-x", "c++", "-M", "-include", "cub/version.cuh", "/dev/null").returncode == 0


@pytest.mark.parametrize("case", FAULTY, ids=lambda case: case.stem)
def test_fault_is_found_on_its_line(build, run, case):
    lines = case.read_text().splitlines()
    kinds = lines[0].removeprefix("// expect:").strip().split("|")
    marked = {number for number, line in enumerate(lines, 1) if "// FAULT" in line}
    program = build(case)
    for schedule in SCHEDULES:
        done = run(program, **schedule)
        first = FINDING.search(done.stderr)
        assert first and first[1] in kinds, (schedule, done.stderr)
        assert marked & {int(line) for line in re.findall(rf"{case.name}:(\d+)", done.stderr)}, (schedule, done.stderr)
        assert done.returncode == 66


@pytest.mark.parametrize("case", CORRECT + FAULTY, ids=lambda case: case.stem)
def test_correct_program_passes_in_silence(build, run, case, has_cub):
    if "<cub/" in case.read_text() and not has_cub:
        pytest.skip("CUB is not installed")
    program = build(case, "-DFIXED")
    for schedule in SCHEDULES:
        for checks in ("all", "off"):
            done = run(program, SIMCU_CHECKS=checks, **schedule)
            assert (done.returncode, done.stdout, done.stderr) == (0, "PASS\n", ""), (schedule, checks)
