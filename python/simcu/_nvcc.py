"""The `simcu-nvcc` command of an installed wheel."""

import subprocess
import sys
from pathlib import Path

_LOADER_FAILED = 127


def main() -> int:
    status = subprocess.call([Path(__file__).parent / "bin/simcu-nvcc", *sys.argv[1:]])
    if status == _LOADER_FAILED:
        print("simcu-nvcc needs LLVM 19 and its Clang; on Debian or Ubuntu, install clang-19", file=sys.stderr)
    return status
