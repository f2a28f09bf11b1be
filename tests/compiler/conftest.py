import pytest


@pytest.fixture
def nvcc(prefix, run, tmp_path):
    """Runs simcu-nvcc in the test's own folder. It sees no CUDA Toolkit unless the test names one."""

    def run_compiler(*arguments, **variables):
        return run(prefix / "bin/simcu-nvcc", *arguments, cwd=tmp_path, **{"SIMCU_CUDA_TOOLKIT": "none", **variables})

    return run_compiler


@pytest.fixture
def write(tmp_path):
    """Writes a file in the test's own folder, and returns its name."""

    def write_file(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return name

    return write_file


@pytest.fixture
def compiles(nvcc):
    """Runs simcu-nvcc, which must succeed and warn of nothing. Returns its output."""

    def compile_cleanly(*arguments):
        done = nvcc(*arguments)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return compile_cleanly


@pytest.fixture
def output_of(run, tmp_path):
    """Runs a program in the test's own folder, which must succeed and report nothing. Returns its output."""

    def run_cleanly(program="a.out", **variables):
        done = run(tmp_path / program, **{"SIMCU_BACKEND": "sim", **variables})
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run_cleanly
