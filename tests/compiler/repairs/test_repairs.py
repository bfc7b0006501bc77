"""Runs the files NAME.repairs here: code that only a port which asks the compiler gets to build.

    ## what the case shows
    flags: --style header     optional
    fixes: all                optional; the default is safe
    rocm: 6.4                 optional; the default is the main release
    leaves: hip-compile       optional: the code of an error that must stay, as no repair is right
    --- test.cu
    Code. Any further files follow likewise, and all are ported as one tree.
    --- ported
    Lines, or parts of lines, that the ported files have, in this order.
    --- lacks
    Text that they must not have.

Unless a case leaves an error, its port must need a repair, must compile with Clang itself, and must
not change when it is ported again.
"""

import re
import shlex
from pathlib import Path

import pytest
from support.cli import run_hipls, write_tree
from support.hip import assert_compiles
from support.paths import MAIN_ROCM, ROCMS
from support.text import assert_has_in_order

pytestmark = pytest.mark.slow


def read_cases(path):
    for text in re.split(r"^## ", path.read_text(), flags=re.MULTILINE)[1:]:
        head, *sections = re.split(r"^--- ", text, flags=re.MULTILINE)
        title, *lines = head.strip().splitlines()
        settings = dict(line.split(": ", 1) for line in lines)
        assert set(settings) <= {"flags", "fixes", "rocm", "leaves"}, f"{path}: {title}"
        files = {name: body.rstrip("\n") + "\n" for name, body in (each.split("\n", 1) for each in sections)}
        yield pytest.param(settings, files, id=f"{path.stem}: {title}")


CASES = [case for path in sorted(Path(__file__).parent.glob("*.repairs")) for case in read_cases(path)]


@pytest.mark.parametrize("settings, sections", CASES)
def test_repair(settings, sections, tmp_path):
    files = {name: text for name, text in sections.items() if name not in ("ported", "lacks")}
    (rocm,) = [each for each in ROCMS if each.release == settings.get("rocm", MAIN_ROCM.release)]
    flags = ["--rocm-path", rocm.path, "--arch", "gfx90a", "--fixes", settings.get("fixes", "safe")]
    flags += shlex.split(settings.get("flags", ""))

    def port(folder, *more, status=0):
        done = run_hipls("port", "--write", "--no-backup", *flags, *more, ".", cwd=folder, status=status)
        return {name: (folder / name).read_text() for name in files}, done.stderr.decode()

    tree = write_tree(tmp_path / "checked", files)
    ported, said = port(tree, "--verify", status=1 if "leaves" in settings else 0)
    text = "".join(ported.values())
    assert_has_in_order(text, sections.get("ported", "").splitlines())
    assert not [line for line in sections.get("lacks", "").splitlines() if line in text], text
    if "leaves" in settings:
        assert re.search(rf": error: .*\[{settings['leaves']}\]", said), said
        return
    unchecked = write_tree(tmp_path / "unchecked", files)
    assert (port(unchecked, "--no-verify")[0], sorted(p.name for p in unchecked.iterdir())) != (
        ported,
        sorted(p.name for p in tree.iterdir()),
    ), "the case needs no repair"
    for name in files:
        if name.endswith((".cu", ".hip")):
            assert_compiles(tree / name, gpus=["gfx90a"], rocm=rocm)
    assert port(tree, "--no-verify")[0] == ported
