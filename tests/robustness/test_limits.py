"""Limits on the process: rlimits, affinity, and a container's control groups."""

import os

import pytest

MIB = 1 << 20
CORES = len(os.sched_getaffinity(0))
USABLE_AFTERWARDS = ["cudaErrorMemoryAllocation", "earlier 7, counted 512"]


@pytest.fixture
def contained(scenario, prefix, tmp_path):
    """Runs a scenario as a member of `groups`, with `files` in place of /sys/fs/cgroup."""

    def run_contained(name, groups="0::/", files=None, **variables):
        contents = {f"sys/fs/cgroup/{path}": text for path, text in (files or {}).items()}
        for path, text in {"proc/self/cgroup": groups, **contents}.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(f"{text}\n")
        library = prefix / "tests/robustness/libsimcu_fake_container.so"
        return scenario(name, LD_PRELOAD=library, FAKE_ROOT=tmp_path, **variables)

    return run_contained


@pytest.mark.parametrize("checks", ["all"])
@pytest.mark.parametrize(
    ("groups", "files", "workers", "mebibytes"),
    [
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, CORES, 16384),
        ("0::/", {"cpu.max": "50000 100000", "memory.max": 1024 * MIB}, 1, 768),
        ("0::/", {"cpu.max": "150000 100000"}, min(CORES, 2), 16384),
        ("0::/a/b", {"a/cpu.max": "1000 1000", "a/memory.max": 400 * MIB, "a/b/memory.max": 800 * MIB}, 1, 300),
        (
            "4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n0::/",
            {"cpu/cpu.cfs_quota_us": 1000, "cpu/cpu.cfs_period_us": 1000, "memory/memory.limit_in_bytes": 400 * MIB},
            1,
            300,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 1000}, CORES, 16384),
    ],
    ids=["v2 unlimited", "v2", "v2 rounds up", "v2 parent", "v1", "v1 unlimited"],
)
def test_a_container_sets_the_workers_and_the_memory(contained, groups, files, workers, mebibytes):
    done = contained("describe_device", groups, files)
    assert (done.stdout, done.stderr) == (f"{min(workers, 256)} {mebibytes} {mebibytes}\n", "")


def test_a_container_refuses_what_it_could_not_hold(contained, checks):
    done = contained("exhaust_memory", files={"memory.max": 256 * MIB})
    refusal, *rest = done.stdout.splitlines()
    assert f" of {192 * MIB} free" in refusal
    assert (rest, done.returncode) == (USABLE_AFTERWARDS, 0)
    assert done.stderr.count("this container has 256 MiB") == (checks == "all")


def test_affinity_sets_the_workers(scenario):
    done = scenario("describe_device", under=("taskset", "-c", str(min(os.sched_getaffinity(0)))))
    assert (done.stdout.split()[0], done.stderr) == ("1", "")


@pytest.mark.parametrize("limit", ["as", "data", "fsize"])
@pytest.mark.parametrize("mebibytes", [500, 4200])
def test_an_rlimit_leaves_a_usable_device(scenario, checks, limit, mebibytes):
    done = scenario("exhaust_memory", under=("prlimit", f"--{limit}={mebibytes * MIB}"), SIMCU_SIM_WORKERS=2)
    refusal, *rest = done.stdout.splitlines()
    assert ("as under ulimit" in refusal) == ((limit, checks) != ("fsize", "off"))
    assert (rest, done.returncode) == (USABLE_AFTERWARDS, 0)


@pytest.mark.parametrize("checks", ["all"])
def test_a_kernel_runs_without_the_workers_that_cannot_start(contained):
    done = contained("works", NO_THREADS=1, SIMCU_SIM_WORKERS=4)
    assert (done.stdout, done.stderr, done.returncode) == ("counted 512\n", "", 0)


def test_a_needed_thread_that_cannot_start_is_an_error(contained):
    done = contained("host_function", NO_THREADS=1)
    assert done.stderr.startswith("simcu error: cannot start the thread 'simcu streams': Resource temporarily")
    assert (done.stdout, done.returncode) == ("", 1)
