"""A warning that `port` prints is still there at the next `check`, whatever the port has renamed."""

import re
from collections import Counter

import pytest
from rules.test_cases import CASES
from support.cli import WITH_ROCM, check, run_hipls, write_tree
from support.paths import ROOT

PRINTED = re.compile(r"^(?:\./)?(\S+?):\d+:\d+: (?:warning|error): .* \[([\w-]+)\]$", re.MULTILINE)
PROGRAMS = [*ROOT.glob("tests/cases/*.cu"), *ROOT.glob("tests/programs/*.cu")]


def samples():
    """Every single source that the tests have, under names of their own."""
    files = {f"{path.parent.name}-{path.name}": path.read_text() for path in PROGRAMS}
    for number, case in enumerate(CASES):
        (name, text), *others = case.files.items()
        if not others and "flags" not in case.settings and name.endswith((".cu", ".cpp", ".hip")):
            files[f"{case.code}-{number}-{name.replace('/', '-')}"] = text
    return files


@pytest.mark.parametrize("style", ["rewrite", "header"])
def test_what_port_printed_is_found_again(style, tmp_path):
    write_tree(tmp_path, samples())
    flags = [*WITH_ROCM, "--style", style]
    done = run_hipls(
        "port", "--write", "--no-backup", "--no-verify", *flags, ".", cwd=tmp_path, status=(0, 1)
    )
    printed = Counter(PRINTED.findall((done.stdout + done.stderr).decode()))
    found = Counter(
        (finding["file"].removeprefix("./"), finding["code"])
        for finding in check(*flags, ".", cwd=tmp_path)
        if finding["severity"] in ("warning", "error")
    )
    assert len({code for _, code in printed}) > 20
    assert sorted(printed - found) == []
