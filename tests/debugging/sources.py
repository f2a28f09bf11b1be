"""The programs that these tests run, and how to read what they print."""

import re
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"
FOUND = 66


def line_of(tag, program="faults.cu"):
    """The number of the line whose comment is @tag."""
    lines = (PROGRAMS / program).read_text().splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if line.endswith(f"// @{tag}"))
    return number


def place(tag, program="faults.cu"):
    return f"{PROGRAMS / program}:{line_of(tag, program)}"


def kinds(done):
    """The kind of each finding that a finished process printed."""
    return re.findall(r"^simcu: ([a-z-]+):", done.stderr, re.MULTILINE)
