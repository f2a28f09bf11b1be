"""SIMCU_SIM_SEED."""

import pytest
from sources import PROGRAMS


@pytest.fixture(scope="module")
def orders(build):
    return build(PROGRAMS / "orders.cu")


@pytest.mark.parametrize("what", ["blocks", "warps", "streams"])
def test_a_seed_picks_an_order_and_repeats_it(orders, run, what):
    def order(seed):
        done = run(orders, what, SIMCU_SIM_SEED=seed, SIMCU_SIM_WORKERS=1)
        assert (done.returncode, done.stderr) == (0, "")
        assert sorted(done.stdout.split()) == list("01234567")
        return done.stdout

    seeds = [0, 1, 2, 3, 4, 5, 2**64 - 1]
    first = [order(seed) for seed in seeds]
    assert len(set(first)) >= 5
    assert [order(seed) for seed in seeds] == first


def test_a_seed_repeats_a_report(faults, run):
    def report(seed):
        return run(faults, "race", SIMCU_SIM_SEED=seed, SIMCU_SIM_WORKERS=1).stderr.partition("  seed:")[0]

    first = [report(seed) for seed in range(1, 7)]
    assert len(set(first)) > 1
    assert [report(seed) for seed in range(1, 7)] == first
