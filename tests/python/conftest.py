import pytest
import simcu
from support import load_kernels

pytest_plugins = ["pytester"]


@pytest.fixture(scope="session")
def module():
    return load_kernels()


@pytest.fixture(scope="session")
def kernel(module):
    return module.get_function


@pytest.fixture
def stream():
    return simcu.stream()


@pytest.fixture
def context():
    return simcu.Context()
