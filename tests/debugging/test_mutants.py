"""Removes one needed barrier, wait or bounds guard at a time from correct programs."""

import re

import pytest
from sources import FOUND, PROGRAMS, kinds

SOURCE = PROGRAMS / "mutants.cu"
SCHEDULES = [{"SIMCU_SIM_SEED": seed, "SIMCU_SIM_WORKERS": 1 + seed % 2} for seed in range(4)]


def marks():
    program = None
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1):
        if line.startswith("// program: "):
            program = line.split()[-1]
        elif mark := re.search(r'(?:NEEDED|GUARD)\("([a-z|-]+)"', line):
            yield program, number, mark[1]


MARKS = list(marks())


@pytest.fixture(scope="module")
def mutants(build):
    """A program and the variables to run it with, for each schedule and for a debugger's build."""
    plain = build(SOURCE)
    return [(plain, schedule) for schedule in SCHEDULES] + [(build(SOURCE, "-G"), {})]


def test_no_mark_is_overlooked():
    assert len(MARKS) == len(re.findall(r"(?<!#define )(?:NEEDED|GUARD)\(", SOURCE.read_text())) > 0


@pytest.mark.parametrize("program", sorted({program for program, _, _ in MARKS}))
def test_the_whole_program_is_right_and_silent(mutants, run, program):
    for binary, schedule in mutants:
        done = run(binary, program, **schedule)
        assert (done.returncode, done.stdout, done.stderr) == (0, "right\n", ""), schedule


@pytest.mark.parametrize(("program", "line", "expected"), MARKS)
def test_the_mutant_is_reported(mutants, run, program, line, expected):
    for binary, schedule in mutants:
        done = run(binary, program, str(line), **schedule)
        assert set(kinds(done)) & set(expected.split("|")), (schedule, done.stderr)
        assert done.returncode == FOUND, schedule
