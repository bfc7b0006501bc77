"""Holds hipls to docs/cli.md, with what each release recorded of itself."""

import json
import re
import shutil
from pathlib import Path

import pytest
from compatibility.interface import interface, only_borrows_more
from support.cli import check, port, run_hipls, write_tree
from support.hip import assert_compiles

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.txt"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_released_name_is_gone(tmp_path):
    released = {line for path in RELEASES for line in (path / "interface.txt").read_text().splitlines()}
    assert "flag check --format json" in released
    assert [line for line in sorted(released - interface(tmp_path)) if not only_borrows_more(line)] == []


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("check renames.cu", 0),
        ("check --fail-on any renames.cu", 1),
        ("check warning.cu", 1),
        ("check --fail-on error warning.cu", 0),
        ("check --fail-on error error.cu", 1),
        ("check error.cu missing.cu", 2),
        ("check --no-such-flag renames.cu", 2),
        ("port error.cu", 0),
        ("port missing.cu", 2),
        ("report error.cu", 0),
        ("hipify error.cu", 0),
        ("undo", 2),
        ("lookup cudaFree", 0),
        ("lookup noSuchName", 2),
        ("explain no-such-rule", 2),
        ("--version", 0),
    ],
)
def test_exit_status(command, status, tmp_path):
    calls = {"renames": "cudaFree(0)", "warning": "cudaDriverGetVersion(0)", "error": "cudaVDPAUGetDevice(0)"}
    files = {f"{name}.cu": f"#include <cuda_runtime.h>\nint a = {call};\n" for name, call in calls.items()}
    run_hipls(*command.split(), cwd=write_tree(tmp_path, {".git": "", **files}), status=status)


def test_a_finding_as_a_line_and_as_json(tmp_path):
    write_tree(tmp_path, {"a.cu": "#include <hip/hip_runtime.h>\nauto é = cudaFree(0);\n"})
    line = run_hipls("check", "a.cu", cwd=tmp_path).stdout.decode()
    assert re.fullmatch(r"a\.cu:2:11: information: .+ \[cuda-api\]\n", line)
    [finding] = check("a.cu", cwd=tmp_path)
    place = {"file": "a.cu", "line": 2, "column": 11, "endLine": 2, "endColumn": 19}
    assert finding.items() >= {**place, "severity": "information", "code": "cuda-api", "fix": "safe"}.items()


@each_release
def test_settings_and_comments_mean_the_same(release):
    done = run_hipls("report", "--format", "json", cwd=release / "original")
    survey = json.loads(done.stdout)
    assert done.stderr == b""
    assert (survey["rocm"], survey["arch"]) == ("6.4", ["gfx90a", "gfx942"])
    assert {file["name"] for file in survey["files"]} == {"Makefile", "quiet.cpp", "sum.cu"}

    findings = check("quiet.cpp", cwd=release / "original")
    assert [(each["line"], each["severity"]) for each in findings if each["line"] > 1] == [(13, "hint")]
    assert re.search(r"hipcc\n.*\nNVCCFLAGS = --use_fast_math\n", port(release / "original/Makefile"))


@each_release
def test_a_table_means_the_same(release):
    def row(name, *flags):
        done = run_hipls("lookup", "--format", "json", *flags, name, cwd=release / "original")
        return json.loads(done.stdout)["mappings"][0]

    lines = (release / "original/names.tsv").read_text().splitlines()
    cells = dict(zip(*(line.split("\t") for line in lines[2:4]), strict=True), note="It takes no flags.")
    for column, cell in cells.items():
        if not column.startswith("roc_"):
            assert row("poolCuda")[re.sub("_(.)", lambda joint: joint[1].upper(), column)] == cell
    assert row("poolCuda", "--rocm-version", "6.0")["hip"] == "oldPoolHip"
    assert row("cudaFreeHost")["hip"] == "hipFreeHost"
    assert row("lostCuda")["availability"] == "never"


@each_release
@pytest.mark.parametrize("style", ["rewrite", "header"])
def test_its_port_can_be_undone(release, style, tmp_path):
    project = shutil.copytree(release / style, tmp_path / "project")
    assert (project / "quiet.cpp.prehip").read_bytes() == (release / "original/quiet.cpp").read_bytes()
    run_hipls("undo", cwd=project)
    assert files_of(project) == files_of(release / "original")


@each_release
def test_a_review_comment_is_still_reported(release):
    assert [each["file"] for each in check("--only", "pending-review", ".", cwd=release / "rewrite")] == [
        "sum.hip"
    ]


def port_new_code(release, style, folder):
    """The project goes on, with code that needs one piece and one name that it has, and one it lacks."""
    project = shutil.copytree(release / style, folder / "project")
    code = """#include <cuda_runtime.h>
__global__ void k(int *p) { *p = __dp4a(__shfl_xor_sync(0xffffffff, *p, 1), *p, 0); }
void f(void **p) { cudaFreeHost(*p); cudaMalloc(p, 4); }
"""
    run_hipls("port", "--write", ".", cwd=write_tree(project, {"new.cu": code}))
    return project


@each_release
@pytest.mark.parametrize("style", ["rewrite", "header"])
def test_its_headers_grow_and_its_backups_stay(release, style, tmp_path):
    before, after = files_of(release / style), files_of(port_new_code(release, style, tmp_path))
    assert all(after[path] == text for path, text in before.items() if path.suffix == ".prehip")
    support = Path("include/hipls_support.h")
    guards = [re.findall(rb"#ifndef HIPLS_SUPPORT_\w+", files[support]) for files in (before, after)]
    assert set(guards[0]) < set(guards[1])
    assert (
        b"hipls_dp4a" in after[support] and after[support].count(b"#define HIPLS_SUPPORT_WARP_SHUFFLE") == 1
    )
    if style == "header":
        old, new = (set(files[Path("include/hipls_compat.h")].splitlines()) for files in (before, after))
        assert new - old == {b"#define cudaMalloc hipMalloc"} and old <= new


@pytest.mark.slow
@each_release
def test_a_new_port_compiles_with_its_headers(release, tmp_path):
    assert_compiles(port_new_code(release, "header", tmp_path) / "new.cu", gpus=["gfx90a"])


def test_the_mark_of_an_output_folder_is_honoured(tmp_path):
    write_tree(tmp_path, {"a.cu": "int a = cudaFree(0);\n", "out/b.cu": "int b = cudaFree(0);\n"})
    write_tree(tmp_path, {"out/.hipls-out": ""})
    assert {each["file"] for each in check(".", cwd=tmp_path)} == {"a.cu"}
