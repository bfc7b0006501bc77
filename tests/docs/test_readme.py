"""The README agrees with the program and with the results page."""

import re

from support.cli import run_hipls
from support.paths import ROOT

README = (ROOT / "README.md").read_text()
RESULTS = (ROOT / "docs/results.md").read_text()


def figures(pattern, text):
    found = re.search(pattern, " ".join(text.split()))
    assert found, pattern
    return found.groupdict()


def test_the_compile_figures_are_those_of_the_results_page():
    claim = r"(?P<ported>\d+) of the (?P<units>\d+) `.cu` files .*? hipify-perl, (?P<peer>\d+) do"
    result = r"(?P<ported>\d+) of the (?P<units>\d+)\*\* `.cu` files .*? hipify-perl [\d.]+, (?P<peer>\d+) do"
    assert figures(claim, README) == figures(result, RESULTS)


def test_before_and_after_are_lines_of_the_example_and_its_port(tmp_path):
    example = ROOT / "examples/tour"
    run_hipls("port", "--out", tmp_path, example)
    shown = re.search(r"```diff\n(.*?)```", README, re.DOTALL)[1].splitlines()
    for folder, marks in ((example, " -"), (tmp_path, " +")):
        text = (folder / "Makefile").read_text() + (folder / "dot.cu").read_text()
        lines = [line[1:] for line in shown if line and line[0] in marks]
        assert len(lines) > 3
        assert not set(lines) - set(text.splitlines())
