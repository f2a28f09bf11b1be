"""The limits on sizes and nesting that docs/limits.md states."""

import pytest

pytestmark = pytest.mark.parametrize("checks", ["all"])


def test_the_first_size_past_a_limit_is_refused(scenario):
    done = scenario("pass_limits")
    refusals = [line.split(" ", 1) for line in done.stdout.splitlines()]
    limits = [32, 32, 2**31 - 1, 64 << 20]
    assert [int(size) - 1 for size, _ in refusals] == limits
    assert [int(message.split()[-1]) for _, message in refusals] == limits


def test_a_launch_nested_too_deeply_is_refused(scenario):
    done = scenario("nested_launches")
    total = sum(range(17))
    assert done.stdout == f"{total} cudaSuccess\n{total} cudaErrorInvalidConfiguration\n"
    assert done.stderr.startswith("simcu error: launch: more than 16 launches are nested")
