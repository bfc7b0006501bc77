"""Files as Visual Studio and PowerShell save them."""

import subprocess

import pytest
from cli.trees import CUDA, HIP, JOURNAL, git, snapshot
from support.cli import check, run_hipls, write_tree

TEXTS = {
    "a.cu": '#include "own.h"\n// é 漢 🚀\n' + CUDA + "int n = cudaMalloc(1);\n",
    "own.h": "#define cudaMalloc(size) size\n",
    "CMakeLists.txt": "project(app CUDA)\n",
}
SETTINGS = '{"rocmVersion": "6.4"}'


def tree_in(folder, encoding):
    mark = "" if encoding == "utf-8" else "\ufeff"
    texts = TEXTS | {".hipls.json": SETTINGS}
    return write_tree(
        folder, {n: (mark + t.replace("\n", "\r\n")).encode(encoding) for n, t in texts.items()}
    )


def sources(tree):
    return {name: (tree / name).read_bytes() for name in TEXTS}


@pytest.fixture
def expected(tmp_path):
    tree = tree_in(tmp_path / "clean", "utf-8")
    findings = check(".", cwd=tree)
    run_hipls("port", "--write", tree)
    return findings, sources(tree)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("flags", ["", "--no-backup"])
def test_the_port_is_that_of_utf8_and_undo_gives_the_bytes_back(encoding, flags, expected, tmp_path):
    tree = tree_in(tmp_path / "wide", encoding)
    before = snapshot(tree)
    findings = check(".", cwd=tree)
    run_hipls("port", "--write", *flags.split(), tree)
    assert (findings, sources(tree)) == expected
    assert flags or (tree / "a.cu.prehip").read_bytes() == before["a.cu"][0]
    run_hipls("undo", tree)
    assert snapshot(tree) == before


@pytest.mark.parametrize("way", ["out", "git apply", "patch"])
def test_every_way_of_porting_gives_utf8(way, expected, tmp_path):
    tree = tree_in(tmp_path / "wide", "utf-16-le")
    diff = run_hipls("port", "--diff", ".", cwd=tree).stdout
    if way == "out":
        run_hipls("port", "--out", tmp_path / "out", tree)
    elif way == "patch":
        subprocess.run(["patch", "--binary", "-p1"], input=diff, cwd=tree, check=True, capture_output=True)
    else:
        git(tree, "apply", stdin=diff)
    assert sources(tmp_path / "out" if way == "out" else tree) == expected[1]


def test_standard_input_and_hipify(tmp_path):
    wide = CUDA.encode("utf-16")
    assert run_hipls("port", "-", stdin=wide).stdout.decode() == HIP
    run_hipls("hipify", "-inplace", "a.cu", cwd=write_tree(tmp_path, {"a.cu": wide}))
    assert (tmp_path / "a.cu").read_text() == HIP and (tmp_path / "a.cu.prehip").read_bytes() == wide


@pytest.mark.parametrize("ending", [b"x", b"\x00\xd8"], ids=["half a unit", "half a pair"])
def test_damaged_utf16_is_refused(ending, tmp_path):
    before = snapshot(write_tree(tmp_path, {"a.cu": CUDA.encode("utf-16") + ending}))
    assert b"is not valid UTF-16" in run_hipls("port", "--write", tmp_path, status=2).stderr
    assert snapshot(tmp_path, without=[JOURNAL]) == before
