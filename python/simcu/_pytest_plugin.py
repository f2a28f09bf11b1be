"""For pytest: a finding fails the test that caused it; `--simcu-backend`; and the marker `simcu_gpu`."""

import os
from collections.abc import Generator

import pytest

from . import _core, gpus
from ._errors import FindingError


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("simcu").addoption(
        "--simcu-backend", choices=("sim", "cuda", "auto"), type=str.lower, help="overrides SIMCU_BACKEND"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py may use the device as it is imported, and the first use chooses the backend.
    if backend := early_config.known_args_namespace.simcu_backend:
        os.environ["SIMCU_BACKEND"] = backend


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "simcu_gpu: the test needs a GPU, and is skipped on simcu's simulator")
    if not (asked := config.getoption("simcu_backend")):
        return
    os.environ["SIMCU_BACKEND"] = asked
    try:
        chosen = _core.backend_name()
    except RuntimeError as error:
        raise pytest.UsageError(f"--simcu-backend={asked}: {error}") from None
    if asked not in (chosen, "auto"):
        raise pytest.UsageError(f"--simcu-backend={asked}: the {chosen} backend was already in use")


def pytest_report_header(config: pytest.Config) -> list[str]:
    return [f"simcu backend: {_core.backend_name()}"] if config.getoption("simcu_backend") else []


def _wait_for_devices() -> None:
    __tracebackhide__ = True
    if _core.device_used():
        for context in gpus:
            context.synchronize()


@pytest.hookimpl(wrapper=True)
def _then_wait() -> Generator[None, object, object]:
    """Runs one phase of a test, and then the work that it left pending, which the next test must not inherit."""
    __tracebackhide__ = True
    try:
        result = yield
    except (Exception, pytest.fail.Exception, pytest.skip.Exception):
        _wait_for_devices()  # A finding is the likelier cause, and shows the other error as its context.
        raise
    try:
        _wait_for_devices()
    except FindingError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    return result


pytest_runtest_setup = pytest_runtest_call = pytest_runtest_teardown = _then_wait


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if item.get_closest_marker("simcu_gpu") and _core.backend_name() != "cuda":
            item.add_marker(pytest.mark.skip(reason="needs a GPU; run with --simcu-backend=cuda"))
