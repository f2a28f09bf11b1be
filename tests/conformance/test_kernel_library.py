"""libsimcu finds the built-in kernels beside itself."""

import os
import shutil
import subprocess
from pathlib import Path

PREFIX = Path(os.environ["SIMCU_PREFIX"])


def run_a_sum(folder):
    program = PREFIX / "tests/conformance/simcu_conformance"
    return subprocess.run(
        [program, "--run_test=reductions/whole_arrays_give_host_scalars"],
        env={**os.environ, "LD_LIBRARY_PATH": str(folder), "SIMCU_BACKEND": "sim"},
        capture_output=True,
        text=True,
    )


def test_the_library_is_needed_beside_libsimcu(tmp_path):
    shutil.copy(PREFIX / "lib/libsimcu.so", tmp_path)
    without = run_a_sum(tmp_path)
    assert without.returncode != 0
    assert f"the built-in kernels cannot be loaded: {tmp_path.resolve()}/libsimcu_kernels.so" in without.stdout

    shutil.copy(PREFIX / "lib/libsimcu_kernels.so", tmp_path)
    assert run_a_sum(tmp_path).returncode == 0
