"""Source and suppression files as editors save them, in folders as people name them."""

import json

import pytest

SOURCE = """// Größe des Puffers
#include "größe.h"
#define FIRST(p) \\
  p[0]
__global__ void größe(int* p) {
  FIRST(p) = p[kSize]; /* déjà */
}
int main() {
  int* p;
  cudaMalloc(&p, 4 * kSize);
  größe << <1, 1>> >(p);
  cudaDeviceSynchronize();
}
"""


def as_saved(text, form):
    if form == "bom":
        return text.replace("\n", "\r\n").encode("utf-8-sig")
    # Only the comments, since names must be UTF-8.
    return text.encode().replace("Größe".encode(), "Größe".encode("latin-1")).replace("déjà".encode(), b"d\xe9j\xe0")


@pytest.fixture(scope="module", params=["bom", "latin-1"])
def form(request):
    return request.param


@pytest.fixture(scope="module")
def program(form, prefix, run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "Mes données été (1), 100%"
    folder.mkdir()
    (folder / "größe.h").write_bytes(as_saved("#pragma once\nconstexpr int kSize = 4; // déjà\n", form))
    (folder / "mon noyau é.cu").write_bytes(as_saved(SOURCE, form))
    done = run(prefix / "bin/simcu-nvcc", "--backends=sim", folder / "mon noyau é.cu", "-o", folder / "le programme")
    assert (done.stderr, done.returncode) == ("", 0)
    return folder / "le programme"


def test_a_report_has_the_same_lines(program, run):
    done = run(program)
    source = program.with_name("mon noyau é.cu")
    assert done.stderr.startswith("simcu: out-of-bounds:")
    assert f"at {source}:6 in größe\n      6 | FIRST(p) = p[kSize]; /* d" in done.stderr
    assert f"at {source}:11 in main\n" in done.stderr


@pytest.mark.parametrize("pattern", ["größe", "mon noyau é.cu:6", "Mes données*/*.cu"])
def test_a_suppression_file_matches(program, form, run, pattern):
    rules = program.with_name("règles à ignorer")
    rules.write_bytes(as_saved(f"# Größe\nout-of-bounds:{pattern} # déjà\n", form))
    done = run(program, SIMCU_SUPPRESS=rules)
    assert (done.stderr, done.returncode) == ("", 0)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_line_end_counts_as_one(program, run, end):
    rules = program.with_name("rules")
    rules.write_bytes(f"# First{end}{end}out-of-bounds:größe{end}".encode())
    assert run(program, SIMCU_SUPPRESS=rules).returncode == 0
    rules.write_bytes(f"# First{end}{end}no colon".encode())
    assert f"{rules}:3: 'no colon'" in run(program, SIMCU_SUPPRESS=rules).stderr


def test_names_stay_text_in_the_trace_and_in_sarif(program, run):
    trace, sarif = program.with_name("tracé 1.json"), program.with_name("résultat 1.sarif")
    run(program, SIMCU_TRACE=trace, SIMCU_SARIF=sarif)
    assert "kernel größe" in [event["name"] for event in json.loads(trace.read_bytes())["traceEvents"]]
    (result,) = json.loads(sarif.read_bytes())["runs"][0]["results"]
    assert "größe" in json.dumps(result, ensure_ascii=False)
