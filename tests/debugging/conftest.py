import pytest
from sources import PROGRAMS


@pytest.fixture(scope="session")
def faults(build):
    return build(PROGRAMS / "faults.cu")
