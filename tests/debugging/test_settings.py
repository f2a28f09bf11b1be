"""SIMCU_CHECKS, and values that make no sense."""

import pytest
from sources import FOUND, kinds, place

DEFAULT = ["shared-race", "uninitialized", "invalid-launch"]


@pytest.mark.parametrize(
    ("checks", "expected"),
    [
        ("", DEFAULT),
        ("all", DEFAULT),
        ("off", []),
        (" OFF ", []),
        ("uninitialized", ["uninitialized"]),
        ("Invalid-Launch, shared-race,", ["shared-race", "invalid-launch"]),
        ("-shared-race", DEFAULT[1:]),
        ("-shared-race,all,-invalid-launch", ["uninitialized"]),
        ("leak", [*DEFAULT, "leak"]),
        ("all,leak", [*DEFAULT, "leak"]),
        ("leak,-uninitialized", ["shared-race", "invalid-launch", "leak"]),
        ("shared-race,leak", ["shared-race", "leak"]),
        ("warp-mask", []),
    ],
)
def test_checks_chooses_the_kinds(faults, run, checks, expected):
    done = run(faults, "race", "unwritten", "bad_launch", "leak", SIMCU_CHECKS=checks)
    assert (kinds(done), done.returncode) == (expected, FOUND if expected else 0)


def test_a_leak_names_its_allocation(faults, run):
    text = run(faults, "clean", "leak", SIMCU_CHECKS="leak").stderr
    assert text.startswith("simcu: leak: a device allocation of 20 bytes was never freed\n")
    assert place("allocate") in text
    assert text.endswith("simcu summary: 1 finding: 1 leak\n")


@pytest.mark.parametrize("checks", ["lek", "-races", "-", "off,leak", "all;leak", "on"])
def test_a_misspelt_kind_lists_the_choices(faults, run, checks):
    done = run(faults, "clean", SIMCU_CHECKS=checks)
    assert done.stderr.startswith("simcu error: SIMCU_CHECKS: '")
    assert "the choices are out-of-bounds, misaligned," in done.stderr
    assert "leak, all, or off" in done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("SIMCU_SIM_SEED", "-1"),
        ("SIMCU_SIM_SEED", "1.5"),
        ("SIMCU_SIM_SEED", str(2**64)),
        ("SIMCU_SIM_WORKERS", "0"),
        ("SIMCU_SIM_WORKERS", "1025"),
        ("SIMCU_SIM_WORKERS", "many"),
    ],
)
def test_a_bad_number_is_an_error(faults, run, variable, value):
    done = run(faults, "clean", **{variable: value})
    assert done.stderr.startswith(f"simcu error: {variable}: '{value}' is not a whole number from")
    assert done.returncode == 1


@pytest.mark.parametrize("variable", ["SIMCU_SARIF", "SIMCU_TRACE"])
def test_an_output_that_cannot_be_kept_whole_is_an_error(faults, run, tmp_path, variable):
    for path, complaint in [
        (tmp_path / "no/file", "cannot write"),
        (tmp_path, "cannot write"),
        ("/dev/stdout", "pipe"),
    ]:
        done = run(faults, "clean", **{variable: path})
        assert done.stderr.startswith(f"simcu error: {variable}: ")
        assert complaint in done.stderr
        assert (done.returncode, done.stdout) == (1, "")


@pytest.mark.parametrize("variable", ["SIMCU_SARIF", "SIMCU_TRACE"])
def test_each_process_can_have_its_own_file(faults, run, tmp_path, variable):
    for _ in range(2):
        run(faults, "clean", **{variable: tmp_path / "%p.json"})
    assert [file.stem.isdigit() for file in tmp_path.iterdir()] == [True, True]


@pytest.mark.parametrize(("slip", "name"), [("SIMCU_SEED", "SIMCU_SIM_SEED"), ("SIMCU_CHECK", "SIMCU_CHECKS")])
def test_a_misspelt_variable_gets_a_note(faults, run, slip, name):
    done = run(faults, "race", **{slip: "3"})
    assert done.stderr.startswith(f"simcu note: {slip} is ignored; the variable is {name}\n")
