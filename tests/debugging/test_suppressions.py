"""SIMCU_SUPPRESS."""

import pytest
from sources import FOUND, kinds, line_of


@pytest.fixture
def suppressing(faults, run, tmp_path):
    def run_with(rules, *steps, **variables):
        file = tmp_path / "rules"
        file.write_bytes(rules if isinstance(rules, bytes) else rules.encode())
        return run(faults, *steps, SIMCU_SUPPRESS=file, **variables)

    return run_with


@pytest.mark.parametrize(
    ("rules", "left"),
    [
        ("", ["shared-race", "uninitialized"]),
        ("shared-race:reverse", ["uninitialized"]),
        ("shared-race:rev*", ["uninitialized"]),
        ("shared-race:verse", ["shared-race", "uninitialized"]),
        ("global-race:reverse", ["shared-race", "uninitialized"]),
        ("uninitialized:faults.cu", ["shared-race"]),
        ("uninitialized:programs/*.cu", ["shared-race"]),
        (f"*:faults.cu:{line_of('race_read')}", ["uninitialized"]),
        (f"*:faults.cu:{line_of('race_write')}", ["uninitialized"]),
        ("*:faults.cu:1", ["shared-race", "uninitialized"]),
        ("*:faults.cu", []),
        ("\ufeffshared-race:reverse\r\n\r\n# a comment\r\n Uninitialized : increment # why\r\n", []),
        ("shared-race:reverse\t# why\nuninitialized:increment", []),
    ],
)
def test_rules_match_by_kind_and_place(suppressing, rules, left):
    done = suppressing(rules, "race", "unwritten")
    assert (kinds(done), done.returncode) == (left, FOUND if left else 0)


@pytest.mark.parametrize("function", ["store", "store<float>", "store_own", "overflow", "filters::overflow"])
def test_any_function_in_the_device_stack_matches(suppressing, function):
    done = suppressing(f"out-of-bounds:{function}", "overflow")
    assert (done.stderr, done.returncode) == ("", 0)


def test_a_host_function_matches_without_its_types(suppressing):
    done = suppressing("leak:allocate\nhost-access:host_read", "leak", "host_read", SIMCU_CHECKS="leak")
    assert (done.stderr, done.returncode) == ("", 0)


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ("\nreverse", "rules:2: 'reverse' is not of the form KIND:PATTERN"),
        ("shared-race: ", "rules:1: 'shared-race:' is not of the form KIND:PATTERN"),
        ("race:reverse", "rules:1: 'race' is not a kind of finding; the choices are out-of-bounds,"),
        ("shared-race:reverse".encode("utf-16"), "rules:1: save the file as UTF-8"),
        ("#" * (2**20 + 1), "the limit is 1048576"),
    ],
    ids=["no kind", "no pattern", "unknown kind", "utf-16", "huge"],
)
def test_a_bad_file_is_an_error(suppressing, rules, complaint):
    done = suppressing(rules, "clean")
    assert done.stderr.startswith("simcu error: SIMCU_SUPPRESS: ")
    assert complaint in done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize("name", ["missing", "."])
def test_an_unreadable_file_is_an_error(faults, run, tmp_path, name):
    done = run(faults, "clean", SIMCU_SUPPRESS=tmp_path / name)
    assert done.stderr.startswith("simcu error: SIMCU_SUPPRESS: cannot read")
    assert done.returncode == 1
