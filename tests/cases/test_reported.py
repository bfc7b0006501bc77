"""Small inputs of the kinds that people report against porters. Each opens with what it expects:

// about: TEXT    what goes wrong, in one line
// arch: GPU      the GPU to port for, in place of the default ones
// compiles       the port compiles as HIP, on each ROCm
// keeps: TEXT    TEXT, which is in the original, is still in the port
// has: TEXT      TEXT is in the port
// lacks: TEXT    TEXT is not in the port
// warns: TEXT    the one line that holds TEXT gets a warning or an error
// quiet: TEXT    that line gets none

What NAME.files/ holds is put beside NAME.cu.
"""

import itertools
import shutil
from pathlib import Path

import pytest
from support.cli import WITH_ROCM, check, port
from support.hip import assert_compiles

CASES = sorted(Path(__file__).parent.glob("*.cu"))


def set_up(case, folder):
    """Returns the copy without its header, and the header as (kind, text)."""
    lines = case.read_text().splitlines(keepends=True)
    header = list(itertools.takewhile(lambda line: line.startswith("//"), lines))
    if case.with_suffix(".files").is_dir():
        shutil.copytree(case.with_suffix(".files"), folder, dirs_exist_ok=True)
    copy = folder / case.name
    copy.write_text("".join(lines[len(header) :]))
    return copy, [line[3:].strip().partition(": ")[::2] for line in header]


def arch_flags(expectations):
    return [flag for kind, text in expectations if kind == "arch" for flag in ("--arch", text)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_findings_and_text(case, tmp_path):
    source, expectations = set_up(case, tmp_path)
    lines = source.read_text().splitlines()
    target = [*WITH_ROCM, *arch_flags(expectations)]
    ported = port(source, *target, "--fixes", "all")
    reported = {each["line"] for each in check(*target, source) if each["severity"] in ("error", "warning")}
    for kind, text in expectations:
        if kind in ("warns", "quiet"):
            (number,) = [number for number, line in enumerate(lines, 1) if text in line]
            assert (number in reported) == (kind == "warns"), text
        elif kind in ("keeps", "has", "lacks"):
            assert (text in ported) == (kind != "lacks"), text
        else:
            assert kind in ("about", "arch", "compiles")
    source.write_text(ported)
    assert port(source, *target, "--fixes", "all") == ported


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", [case for case in CASES if "\n// compiles\n" in case.read_text()], ids=lambda case: case.stem
)
def test_port_compiles(case, rocm, tmp_path):
    source, expectations = set_up(case, tmp_path)
    flags = arch_flags(expectations)
    source.write_text(port(source, "--rocm-path", rocm.path, *flags, "--fixes", "all"))
    assert_compiles(source, gpus=flags[1:] or ("gfx90a", "gfx1100"), rocm=rocm)
