"""Programs that hold the runner's results against the host's."""

import re
from pathlib import Path

import pytest
from runner.run_hip import build

pytestmark = pytest.mark.slow
PROGRAMS = Path(__file__).parent / "programs"
LONG = "a text that fills more than one packet of seven words, which is 56 bytes"
PRINTED = {"printing": f"0  1.50 {LONG} x 10000000000   7% \n-1  1.50 {LONG} x 10000000000   7% one\n"}


@pytest.mark.parametrize(
    ("name", "lanes", "release"),
    [
        *((name, lanes, "7.2") for name in ("self_checking", "groups", "libraries") for lanes in (32, 64)),
        ("self_checking", 32, "6.4"),
    ],
)
def test_each_case_holds(name, lanes, release, tmp_path):
    source = PROGRAMS / f"{name}.hip"
    run = build(lanes, tmp_path / name, "--rocm", release, source)
    results = {case: run(case) for case in re.findall(r"^CASE\((\w+)\)", source.read_text(), re.MULTILINE)}
    failures = {
        case: done.stdout + done.stderr
        for case, done in results.items()
        if (done.returncode, done.stdout) != (0, PRINTED.get(case, ""))
    }
    assert results and not failures
