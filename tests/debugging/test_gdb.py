"""Drives a real gdb, with tools/gdb/simcu.py loaded."""

import json
import re
from pathlib import Path

import pytest
from sources import PROGRAMS, line_of

ROOT = Path(__file__).resolve().parents[2]
ONE_THREAD = "if threadIdx.x == 5 && blockIdx.x == 2"


def at(tag):
    return f"debuggee.cu:{line_of(tag, 'debuggee.cu')}"


@pytest.fixture(scope="module")
def debuggee(build):
    return build(PROGRAMS / "debuggee.cu", "-g", "-G")


@pytest.fixture
def gdb(run, debuggee):
    def session(*commands, program=debuggee, **variables):
        """Runs the commands, and returns what each printed. None may fail or warn."""
        command = ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-x", ROOT / "tools/gdb/simcu.py"]
        for each in commands:
            command += ["-ex", r"echo \n<command>\n", "-ex", each]
        done = run("sh", "-c", 'exec "$@" 2>&1', "sh", *command, program, **variables)
        assert not re.search("Python Exception|No symbol|failed to validate|Error in", done.stdout), done.stdout
        return [re.sub(r"^\$\d+ = ", "", part.strip()) for part in done.stdout.split("<command>")[1:]]

    return session


@pytest.mark.parametrize("flag", ["-G", "-g"])
def test_a_breakpoint_picks_one_gpu_thread(gdb, build, flag):
    *_, stop, thread, block, size, factor, rest = gdb(
        f"break mirror {ONE_THREAD}",
        "run",
        *(f"print {name}" for name in ("threadIdx", "blockIdx.x", "blockDim.x * gridDim.x", "factor")),
        "info breakpoints",
        program=build(PROGRAMS / "debuggee.cu", flag),
    )
    assert re.search(r"Breakpoint \d+, mirror \(in=0x\w+, out=0x\w+, factor=2\)", stop)
    assert (thread, block, size, factor) == ("{x = 5, y = 0, z = 0}", "2", "32", "2")
    assert "MULTIPLE" not in rest


@pytest.mark.parametrize(("workers", "seed"), [(1, 0), (2, 0), (2, 3)])
def test_next_crosses_a_barrier_in_the_same_thread(gdb, workers, seed):
    *_, first, second, who, tile, third, pair = gdb(
        f"tbreak {at('fill')} {ONE_THREAD}",
        "run",
        "next",
        "next",
        "print {threadIdx.x, blockIdx.x, t, i}",
        "print tile",
        "next",
        "print pair",
        SIMCU_SIM_WORKERS=workers,
        SIMCU_SIM_SEED=seed,
    )
    assert [line.split("@")[-1] for line in (first, second, third)] == ["barrier", "after_barrier", "call"]
    assert (who, tile, pair) == ("{5, 2, 5, 21}", "{16, 17, 18, 19, 20, 21, 22, 23}", "{own = 21, other = 18}")


def test_converted_and_unused_values_are_right_or_absent(gdb):
    expected = {
        "flag": "true",
        "positive": "true",
        "wide": "-5",
        "given": "{on = true, weight = 2}",
        "made": "{on = true, weight = 2}",
        "unused_sum": "8",
        "unused_product": "<optimized out>",
    }
    _, _, *shown = gdb(f"break {at('converted')} if positive", "run", *(f"print {name}" for name in expected))
    assert dict(zip(expected, shown, strict=True)) == expected


def test_a_frame_line_leaves_a_views_elements_out(gdb):
    _, stop = gdb(f"break {at('scale')}", "run")
    assert "scale (view=View of float, shape (3, 2) = {...}, factor=10)" in stop


def test_a_captured_finding_is_shown_at_its_stop(gdb):
    _, stop = gdb("simcu catch", "run captured")
    assert stop.count("simcu: out-of-bounds: ") == 1


def test_every_kind_of_memory_prints(gdb):
    expected = {
        "total": "81",
        "in[20]@3": "{20, 21, 22}",
        "spare[0]@3": "{-16, -17, -18}",
        "bias": "100",
        "weights": "{0.5, 0.25}",
    }
    printed = gdb(f"break {at('result')} {ONE_THREAD}", "run", *(f"print {each}" for each in expected))
    assert dict(zip(expected, printed[2:], strict=True)) == expected


def test_step_enters_a_device_function(gdb):
    *_, entered, _, values, unused, stack, _, local = gdb(
        f"tbreak {at('call')} {ONE_THREAD}",
        "run",
        "step",
        "next",
        "print {pair.own, factor, sum, (int) threadIdx.x}",
        "print bias",
        "backtrace 2",
        "up",
        "print i",
    )
    assert entered.startswith("combine (") and entered.endswith("@combine")
    assert (values, unused, local) == ("{21, 2, 39, 5}", "100", "21")
    assert re.search(rf"#0 +combine .*{at('combined')}\n#1 .*mirror .*{at('call')}", stack)


def test_a_line_that_needs_no_code_still_takes_a_breakpoint(gdb):
    *_, first, second, before, _, after = gdb(
        f"tbreak {at('constant')} {ONE_THREAD}",
        f"tbreak {at('copy')} {ONE_THREAD}",
        "run",
        "continue",
        "print last",
        "next",
        "print last",
    )
    assert (first.split("@")[-1], second.split("@")[-1], before, after) == ("constant", "copy", "-1", "0")


def test_step_does_not_enter_the_simulator(gdb):
    printed = gdb(f"tbreak {at('fill')} {ONE_THREAD}", "run", "step", "step", "print i")
    assert [line.split("@")[-1] for line in printed[2:]] == ["barrier", "after_barrier", "21"]


def test_arrays_and_views_show_their_elements(gdb):
    printed = gdb(
        f"tbreak {at('scale')}",
        f"break {at('host')}",
        "run",
        "print view",
        "continue",
        *(f"print {name}" for name in ("matrix", "turned", "untyped", "empty", "turned.shape_")),
        "with print elements 4 -- print matrix",
        "print *(simcu::Array*) 8",
        SIMCU_SIM_WORKERS=1,
    )
    assert printed[3] == "View of float, shape (3, 2) = {{1, 4}, {2, 5}, {3, 6}}"
    assert printed[5:-1] == [
        "DeviceArray of float, shape (2, 3) = {{10, 20, 30}, {40, 50, 60}}",
        "DeviceArray of float, shape (3, 2) = {{10, 40}, {20, 50}, {30, 60}}",
        "Array of int, shape (3) = {4, 5, 6}",
        "DeviceArray of float, shape (0) = {}",
        "(3, 2)",
        "DeviceArray of float, shape (2, 3) = {{10, 20, 30}, {40, ...}}",
    ]
    assert re.match("<unreadable Array>|Cannot access memory", printed[-1])


@pytest.mark.parametrize("workers", [1, 2])
def test_a_finding_stops_in_the_faulty_threads_frame(gdb, workers):
    _, stop, frame, values = gdb(
        "simcu catch", "run overflow", "frame", "print {threadIdx.x, column, blockIdx.x}", SIMCU_SIM_WORKERS=workers
    )
    assert "simcu: out-of-bounds: " in stop
    assert re.search(rf"scale \(.*{at('scale')}\n", frame)
    block = re.search(r"by thread \(2, 0, 0\) of block \((\d)", stop)[1]
    assert values == f"{{2, 2, {block}}}"


@pytest.mark.parametrize(
    ("fault", "tags"),
    [
        ("overflow", ["store"]),
        ("atomic", ["atomic"]),
        ("race", ["race_write", "race_read"]),
        ("unwritten", ["unwritten"]),
        ("host_read", ["host_read"]),
        ("bad_launch", ["bad_launch"]),
        ("stack", ["descend"]),
    ],
)
def test_gdb_selects_the_line_that_the_report_names(gdb, faults_for_gdb, fault, tags):
    *_, frame = gdb("simcu catch", f"run {fault}", "frame", program=faults_for_gdb)
    assert frame.split("@")[-1] in tags


@pytest.fixture(scope="module")
def faults_for_gdb(build):
    return build(PROGRAMS / "faults.cu", "-g")


# These stop at the last line: gdb 13 sometimes fails with "No such process" as a threaded program exits.
def test_the_simulators_page_faults_do_not_stop_gdb(gdb):
    *_, stepped, value, end, again = gdb(
        f"tbreak {at('watched')}", f"break {at('crash')}", "run", "next", "print managed[40]", "continue", "run"
    )
    assert (stepped.split("@")[-1], value) == ("after_watched", "1")
    assert [("SIGSEGV" in stop, stop.split("@")[-1]) for stop in (end, again)] == [(False, "crash")] * 2


@pytest.mark.parametrize("mode", ["crash", "early_crash"])
def test_a_real_crash_stops_gdb_also_in_a_second_run(gdb, mode):
    *_, stop, frame = gdb(f"tbreak {at('host')}", "run", f"run {mode}", "frame")
    assert "SIGSEGV" in stop
    assert frame.endswith(f"@{mode}")


def test_the_vs_code_example_sets_gdb_up(gdb):
    (configuration,) = json.loads((ROOT / "examples/vscode/launch.json").read_text())["configurations"]
    (task,) = json.loads((ROOT / "examples/vscode/tasks.json").read_text())["tasks"]
    assert configuration["preLaunchTask"] == task["label"]
    assert configuration["program"] == task["args"][-1]
    commands = [each["text"] for each in configuration["setupCommands"] if not each["text"].startswith(("-", "source"))]
    assert gdb(*commands, "run host_access", "frame")[-1].endswith("@host_access")
