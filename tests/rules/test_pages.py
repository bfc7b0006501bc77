"""The example on each rule's page is true."""

import re

import pytest
from support.cli import check, port, run_hipls
from support.hip import assert_compiles
from support.paths import ROOT
from support.text import assert_has_in_order

# The oldest release draws every rule. What is ported for it must compile on the newest too.
TARGET = ("--rocm-version", "6.4")
EXAMPLE = re.compile(r"^(Before|Reported|After|After, by hand):\n\n```cpp\n(.*?)^```$", re.M | re.S)
CODES = [line.split()[0] for line in run_hipls("explain").stdout.decode().splitlines()]
PAGES = {code: dict(EXAMPLE.findall(run_hipls("explain", code).stdout.decode())) for code in CODES}


def test_each_rule_has_one_page_and_explain_prints_it():
    files = list(ROOT.glob("server/**/*.md"))
    assert sorted(file.stem for file in files) == sorted(CODES)
    for file in files:
        assert run_hipls("explain", file.stem).stdout.decode() == file.read_text()


def test_pages_have_the_same_sections():
    order = ["Why it matters", "Example", "The fix"]
    for file in ROOT.glob("server/**/*.md"):
        sections = re.findall(r"^## (.*)", file.read_text(), re.M)
        assert sections == [section for section in order if section in sections], file
        assert ("Example" in sections) == bool(re.search(r"^(Before|Reported):$", file.read_text(), re.M)), (
            file
        )


def write_example(code, folder):
    path = folder / "example.cu"
    path.write_text(PAGES[code].get("Before") or PAGES[code]["Reported"])
    return path


@pytest.mark.parametrize("code", [code for code in CODES if PAGES[code]])
def test_example_is_reported_and_ported(code, tmp_path):
    path = write_example(code, tmp_path)
    assert code in [finding["code"] for finding in check(*TARGET, path)]
    assert_has_in_order(port(path, *TARGET, "--fixes", "all"), PAGES[code].get("After", "").splitlines())


@pytest.mark.slow
@pytest.mark.parametrize("code", [code for code in CODES if "Before" in PAGES[code]])
def test_example_compiles(code, tmp_path):
    path = write_example(code, tmp_path)
    path.write_text(PAGES[code].get("After, by hand") or port(path, *TARGET, "--fixes", "all"))
    assert_compiles(path, gpus=["gfx90a"])
