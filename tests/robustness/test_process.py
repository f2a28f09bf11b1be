"""Exit, static objects, fork and signal handlers."""

import signal

import pytest

FORKED = "this process was forked after its parent used the device"
only_checked = pytest.mark.parametrize("checks", ["all"])


@pytest.mark.parametrize(
    ("name", "status"), [("leave_work_pending", 0), ("exit_from_thread", 3), ("exit_beside_busy_threads", 0)]
)
def test_exit_with_work_pending(scenario, name, status):
    done = scenario(name)
    assert (done.stdout, done.stderr, done.returncode) == ("leaving\n", "", status)


@pytest.mark.parametrize(("variables", "first"), [({}, 0), ({"ARRAY_BEFORE_MAIN": 1}, 5)])
def test_arrays_in_static_objects(scenario, variables, first):
    done = scenario("static_arrays", **variables)
    assert (done.stdout, done.stderr, done.returncode) == (f"{first} 6 7\nat exit 42\n", "", 0)


def test_a_child_forked_before_the_first_use_has_its_own_device(scenario):
    done = scenario("fork_before_use")
    assert (done.stdout, done.stderr, done.returncode) == ("counted 512\nchild exit 0\ncounted 512\n", "", 0)


def test_a_child_forked_later_is_refused_and_harms_nothing(scenario):
    done = scenario("fork_after_use")
    thrown, *rest = done.stdout.splitlines()
    assert FORKED in thrown
    assert rest == ["cudaErrorInitializationError"] * 2 + ["child exit 0", "parent 8"]
    assert (done.stderr, done.returncode) == (f"simcu error: {thrown}\n", 0)


def test_a_child_never_waits_for_its_parents_threads(scenario):
    done = scenario("fork_beside_busy_thread")
    assert (done.stdout, done.returncode) == ("child exit 3\n" * 20, 0)


@only_checked
def test_a_child_cannot_write_its_parents_device_memory(scenario):
    done = scenario("fork_and_touch")
    assert (done.stdout, done.returncode) == (f"child signal {signal.SIGSEGV:d}\nparent 7\n", 0)
    assert done.stderr.startswith("simcu error: a forked process touched memory that its parent's device holds")


@only_checked
@pytest.mark.parametrize("name", ["handler_first", "handler_later", "handler_on_alternate_stack"])
def test_a_programs_handler_gets_its_faults_and_simcu_its_own(scenario, name):
    done = scenario(name)
    assert (done.stdout, done.returncode) == ("recovered\n" * 3 + "read 7\nrecovered\n", 66)
    assert done.stderr.startswith("simcu: host-access: the host reads offset 0")
    assert "survive_then_touch_device_memory" in done.stderr


def test_a_handler_for_one_use_runs_once(scenario):
    done = scenario("handler_used_once")
    assert (done.stdout, done.returncode) == ("crash log\n", -signal.SIGSEGV)
