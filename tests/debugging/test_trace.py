"""SIMCU_TRACE."""

import json
import signal
from decimal import Decimal
from itertools import pairwise

import pytest
from sources import PROGRAMS


@pytest.fixture(scope="module")
def timeline(build):
    return build(PROGRAMS / "timeline.cu")


def read(file):
    return json.loads(file.read_text(), parse_float=Decimal)["traceEvents"]


@pytest.fixture(scope="module", params=["all", "off"])
def events(request, timeline, run, tmp_path_factory):
    file = tmp_path_factory.mktemp("trace") / "trace.json"
    done = run(timeline, SIMCU_TRACE=file, SIMCU_CHECKS=request.param)
    assert (done.returncode, done.stderr) == (0, "")
    return read(file)


def track(event):
    return event["pid"], event["tid"]


def slices_on(events, wanted):
    return sorted((each for each in events if each["ph"] == "X" and track(each) == wanted), key=lambda each: each["ts"])


def test_each_stream_has_a_track(events):
    names = {track(each): each["args"]["name"] for each in events if each["name"] == "thread_name"}
    assert len(set(names.values())) == 4
    contents = {name: [each["name"] for each in slices_on(events, where)] for where, name in names.items()}
    assert contents.pop("the default stream") == ["memset", "copy"]
    consumer = ["event wait", "kernel consume"] * 3
    assert sorted(contents.values()) == [consumer, consumer, ["kernel produce<int>", "event record"] * 3]
    for where in names:
        assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in pairwise(slices_on(events, where)))


def test_each_wait_has_an_arrow_whose_ends_lie_in_slices(events):
    def around(end):
        return [each["name"] for each in slices_on(events, track(end)) if 0 <= end["ts"] - each["ts"] < each["dur"]]

    starts, ends = ({each["id"]: each for each in events if each["ph"] == phase} for phase in "sf")
    assert len(starts) == 6
    assert starts.keys() == ends.keys()
    for number, start in starts.items():
        end = ends[number]
        assert (around(start), around(end), end["bp"]) == (["event record"], ["event wait"], "e")
        assert (start["cat"], start["name"]) == (end["cat"], end["name"])
        assert start["ts"] < end["ts"]


def test_a_crash_leaves_a_whole_file(timeline, run, tmp_path):
    assert run(timeline, "abort", SIMCU_TRACE=tmp_path / "trace.json").returncode == -signal.SIGABRT
    assert [each["name"] for each in read(tmp_path / "trace.json")].count("kernel consume") == 6
