import os

import pytest
import simcu
from support import KERNELS, on_simulator


@pytest.fixture
def run(pytester, monkeypatch, module):
    def run_tests(source, *options):
        monkeypatch.setenv("PYTHONPATH", str(KERNELS.parent), prepend=os.pathsep)
        pytester.makepyfile(source)
        return pytester.runpytest_subprocess("-v", "--strict-markers", *options)

    return run_tests


@on_simulator
def test_a_finding_fails_the_test_that_caused_it(run):
    result = run("""
        import pytest, simcu, support
        collide = support.load_kernels().get_function("collide")
        def race():
            collide[1, 64](simcu.device_array(1, "i4"))
        @pytest.fixture
        def racy():
            yield
            race()
        def test_never_waits():
            race()
        def test_innocent():
            simcu.synchronize()
        def test_fails_first():
            race()
            assert False
        def test_expects_it():
            race()
            with pytest.raises(simcu.FindingError):
                simcu.synchronize()
        def test_teardown(racy):
            pass
        def test_last():
            simcu.synchronize()
    """)
    result.assert_outcomes(passed=4, failed=2, errors=1)
    result.stdout.fnmatch_lines(["*never_waits FAILED*", "*fails_first FAILED*", "*teardown ERROR*", "*global-race*"])
    assert result.ret == pytest.ExitCode.TESTS_FAILED


def test_the_option_chooses_the_backend_and_the_marker_follows_it(run, monkeypatch):
    backend = simcu.backend_name()
    monkeypatch.setenv("SIMCU_BACKEND", "sim" if backend == "cuda" else "cuda")
    source = f"""
        import pytest, simcu
        def test_backend():
            assert simcu.backend_name() == "{backend}"
        @pytest.mark.simcu_gpu
        def test_gpu():
            assert simcu.backend_name() == "cuda"
    """
    result = run(source, f"--simcu-backend={backend}")
    result.assert_outcomes(**({"passed": 2} if backend == "cuda" else {"passed": 1, "skipped": 1}))


def test_a_backend_that_cannot_start_is_a_usage_error(run, monkeypatch):
    monkeypatch.setenv("SIMCU_SIM_DEVICES", "abacus")
    result = run("def test_nothing(): pass", "--simcu-backend=sim")
    assert result.ret == pytest.ExitCode.USAGE_ERROR and "abacus" in result.stderr.str()
