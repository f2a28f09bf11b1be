"""Many threads, streams and launches, and all of the memory."""

import re


def test_host_threads_share_a_device(scenario):
    done = scenario("host_threads")
    assert (done.stderr, done.returncode) == ("", 0)
    assert done.stdout.split() == [str(25 * (2 * (thread + 128) + 1)) for thread in range(16)]


def test_ten_thousand_streams_and_events(scenario):
    done = scenario("streams_and_events")
    assert (done.stdout, done.stderr, done.returncode) == (f"done 10000, sum {sum(range(10000))}\n", "", 0)


def test_a_million_launches_fit_in_little_memory(scenario):
    done = scenario("million_launches", under=("prlimit", f"--data={256 << 20}"))
    assert (done.stdout, done.stderr, done.returncode) == ("total 1000000\n", "", 0)


def test_a_full_device_refuses_and_stays_usable(scenario):
    done = scenario("exhaust_memory")
    refusal, *rest = done.stdout.splitlines()
    assert re.fullmatch(
        r"held 63: out of memory: cannot allocate \d+ bytes on device 0, which has \d+ of \d+ free.*", refusal
    )
    assert (rest, done.returncode) == (["cudaErrorMemoryAllocation", "earlier 7, counted 512"], 0)
