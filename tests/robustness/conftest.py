import pytest


@pytest.fixture(params=["all", "off"])
def checks(request):
    return request.param


@pytest.fixture
def scenario(prefix, run, checks):
    """Runs a scenario of programs/scenarios.cu, with the checks on and off. `under` is a command that starts it."""

    def run_scenario(name, under=(), **variables):
        return run(*under, prefix / "tests/robustness/simcu_scenarios", name, **{"SIMCU_CHECKS": checks, **variables})

    return run_scenario
