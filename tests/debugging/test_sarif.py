"""SIMCU_SARIF."""

import json
import os
import signal
from urllib.parse import quote

import pytest
from sources import FOUND, kinds, line_of


@pytest.fixture
def logged(run, tmp_path):
    def run_and_read(*command, **variables):
        done = run(*command, SIMCU_SARIF=tmp_path / "log.sarif", **variables)
        log = json.loads((tmp_path / "log.sarif").read_text())
        assert log["version"] == "2.1.0"
        (only,) = log["runs"]
        assert {rule["id"] for rule in only["tool"]["driver"]["rules"]} == {each["ruleId"] for each in only["results"]}
        return done, only["results"]

    return run_and_read


def where(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_each_finding_is_a_result(faults, logged):
    done, (race, unwritten) = logged(faults, "race", "unwritten")
    assert (kinds(done), done.returncode) == ([race["ruleId"], unwritten["ruleId"]], FOUND)
    assert unwritten["occurrenceCount"] == 8
    assert "which nothing wrote. Fix: fill" in unwritten["message"]["text"]
    assert [where(each)[1] for each in unwritten["locations"]] == [line_of("unwritten")]
    both = [*race["locations"], race["relatedLocations"][0]]
    assert {where(each)[1] for each in both} == {line_of("race_write"), line_of("race_read")}


def test_a_clean_run_replaces_the_last_log(faults, logged):
    logged(faults, "race")
    done, results = logged(faults, "clean")
    assert (done.returncode, results) == (0, [])


@pytest.mark.parametrize(("first", "expected"), [("clean", []), ("race", ["shared-race"])])
def test_a_killed_process_leaves_a_valid_log(faults, logged, first, expected):
    done, results = logged(faults, first, "kill")
    assert (done.returncode, [each["ruleId"] for each in results]) == (-signal.SIGKILL, expected)


@pytest.mark.parametrize("name", [b"plain.cu", b'a "b" 100% #?\\ \xc3\xa9\nsimcu: leak: .cu', b"latin\xe9.cu"])
def test_a_uri_is_relative_to_the_repository(prefix, run, logged, tmp_path, name):
    root = tmp_path / "repository"
    for folder in (".git", "src", "build"):
        (root / folder).mkdir(parents=True)
    (root / "src" / os.fsdecode(name)).write_text(
        "__global__ void k(int* p) { *p = 1; }\nint main() { k<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); }\n"
    )
    built = run(prefix / "bin/simcu-nvcc", "--backends=sim", b"../src/" + name, "-o", "program", cwd=root / "build")
    assert built.returncode == 0, built.stderr

    done, (result,) = logged(root / "build/program")
    uri = "src/" + quote(name)
    assert [where(each) for each in result["locations"] + result["relatedLocations"]] == [(uri, 1), (uri, 2)]
    assert kinds(done) == ["invalid-pointer"]

    (root / ".git").rmdir()
    _, (result,) = logged(root / "build/program")
    assert where(result["locations"][0])[0].endswith(f"/repository/{uri}")
