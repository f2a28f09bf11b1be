"""The vectorised fast image against the checked one, which runs a thread at a time.

KERNEL_SEEDS=FIRST:END tries other kernels.
"""

import os

from kernels import program

SEEDS = range(*map(int, os.environ.get("KERNEL_SEEDS", "0:24").split(":")))


def test_random_kernels_agree_bit_for_bit(prefix, run, tmp_path):
    (tmp_path / "random.cu").write_text(program(SEEDS))
    built = run(prefix / "bin/simcu-nvcc", "--backends=sim", "-v", "-w", "random.cu", cwd=tmp_path, timeout=3000)
    assert built.returncode == 0, built.stderr
    assert built.stderr.count("runs thread by thread") <= len(SEEDS) // 4, built.stderr
    checked, fast = (run(tmp_path / "a.out", timeout=60, SIMCU_CHECKS=checks) for checks in ("all", "off"))
    assert (checked.returncode, checked.stderr, fast.returncode, fast.stderr) == (0, "", 0, "")
    assert len({line.split()[2] for line in checked.stdout.splitlines()}) > 2 * len(SEEDS)
    assert fast.stdout.splitlines() == checked.stdout.splitlines()
