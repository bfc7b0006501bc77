"""Every file that holds CUDA is ported, or named with the reason."""

import json
import re

import pytest
from cli.trees import CUDA, HIP, git, snapshot
from support.cli import run_hipls, write_tree

UNKNOWN_KINDS = {
    "config.cuh.tmpl": CUDA,
    "build.sh": "#!/bin/sh\nnvcc -o app a.cu\n",
    "meson.build": "project('app', 'cpp', 'cuda')\n",
    "app.vcxproj": '<Project><CudaCompile Include="a.cu"/></Project>\n'.encode("utf-16"),
    "kernels.py": 'SOURCE = """\n__global__ void k() {}\n"""\n',
    "run.bat": '"%CUDA_PATH%\\bin\\nvcc.exe" a.cu\r\n',
    ".github/workflows/ci.yml": "run: nvcc a.cu\n",
}
HARMLESS = {
    "README.md": "Build with nvcc, which calls cudaMalloc.\n",
    "train.py": "import torch\ntorch.cuda.synchronize()\nos.environ['CUDA_VISIBLE_DEVICES']\n",
    "both.sh": "if amd; then hipcc a.cu; else nvcc a.cu; fi\n",
    "notes.sh": "# nvcc was used here once\n",
    "weights.dat": b"\0\1\2\3" * 300 + b"nvcc",
    "build/CMakeCache.txt": "",
    "build/made.cu": CUDA,
    ".venv/pyvenv.cfg": "",
    ".venv/torch.h": CUDA,
}


def unported(folder, *flags):
    """{file: cause}, on which `check` and `report` agree."""
    answers = [
        json.loads(run_hipls(command, "--format", "json", *flags, ".", cwd=folder).stdout)["unported"]
        for command in ("check", "report")
    ]
    assert answers[0] == answers[1]
    return {each["file"]: each["cause"] for each in answers[0]}


def write(folder, *flags, status=0):
    return run_hipls("port", "--write", *flags, cwd=folder, status=status).stderr.decode()


def test_each_cause_is_named_and_rules_out_an_all_clear(tmp_path):
    others = {"scratch/x.cu": CUDA, "old.cu": CUDA, ".secret/y.cu": CUDA, "deps/cub/cub.cuh": CUDA}
    files = {"a.cu": CUDA, ".gitignore": "scratch\nold.cu\nbuild\n", **others, **UNKNOWN_KINDS, **HARMLESS}
    tree = write_tree(tmp_path / "tree", files)
    (tree / "common").symlink_to(write_tree(tmp_path / "shared", {"deep/s.cu": CUDA, "plain.c": "int n;"}))
    (tree / "up").symlink_to("..")
    expected = dict.fromkeys(UNKNOWN_KINDS, "unknown-kind") | {
        "scratch/x.cu": "ignored",
        "old.cu": "ignored",
        ".secret/y.cu": "hidden",
        "deps/cub/cub.cuh": "vendored",
        "common/deep/s.cu": "linked",
    }
    assert unported(tree) == expected
    for form in ("text", "html", "csv"):
        done = run_hipls("report", "--format", form, cwd=tree)
        said = (done.stdout + done.stderr).decode()
        assert all(name in said for name in expected) and not re.search("[ >]100.0%", said)
    assert "build.sh" in run_hipls("check", "--format", "sarif", ".", cwd=tree).stdout.decode()
    said = write(tree, ".")
    assert all(f"{name}: uses CUDA, but is not ported" in said for name in expected)
    assert "0 findings left" not in said and f"{len(expected)} files are not ported" in said


def test_with_nothing_left_out_all_is_clear(tmp_path):
    write_tree(tmp_path, {"a.cu": CUDA, "old/b.cu": CUDA, **HARMLESS})
    assert unported(tmp_path, "--exclude", "old") == {}
    assert "0 findings left" in write(tmp_path, "--exclude", "old", ".")


def test_a_file_past_the_limit_rules_out_an_all_clear(tmp_path):
    with open(write_tree(tmp_path, {"a.cu": CUDA}) / "huge.cu", "wb") as huge:
        huge.truncate(65 << 20)
    assert b"100.0%" not in run_hipls("report", cwd=tmp_path, status=2).stdout
    said = write(tmp_path, ".", status=2)
    assert "huge.cu: larger than 64 MiB" in said and "1 file is not ported" in said


def test_a_large_folder_is_cut_short_on_the_terminal_alone(tmp_path):
    write_tree(tmp_path, {".gitignore": "old", **{f"old/{n}.cu": CUDA for n in range(30)}})
    assert len(unported(tmp_path)) == 30
    assert "old: 20 more such files" in write(tmp_path, ".")


@pytest.mark.parametrize(
    "form", ["plain", "version 4", "split", "sha256", "work tree", "intent to add", "folder below"]
)
def test_a_tracked_file_is_never_ignored(form, tmp_path):
    tracked = ["a.cu", "gen/deep/b.cu", "gen/deep/bb.cu", ".tools/c.cu"]
    tree = write_tree(tmp_path / "tree", dict.fromkeys(tracked, CUDA) | {".gitignore": "*.cu\ngen\n"})
    git(tree, "init", "-q", *(["--object-format=sha256"] if form == "sha256" else []))
    git(tree, "add", "-f", *(["-N"] if form == "intent to add" else []), ".")
    if form == "version 4":
        git(tree, "update-index", "--index-version", "4")
    if form == "split":
        git(tree, "update-index", "--split-index")
    if form == "work tree":
        git(tree, "commit", "-qm", "CUDA")
        git(tree, "worktree", "add", "-q", "../linked")
        tree = tmp_path / "linked"
    write_tree(tree, {"gen/deep/made.cu": CUDA})
    if form == "folder below":
        tree = write_tree(tree / "gen", {".hipls.json": "{}", ".gitignore": "*.cu"})
        tracked = ["deep/b.cu", "deep/bb.cu"]
    assert "deep/made.cu: uses CUDA, but is not ported: git ignores it" in write(tree, ".")
    assert {(tree / name).read_text() for name in tracked} == {HIP}


@pytest.mark.parametrize(
    "cwd, value",
    [
        ("", "project/third [x]"),
        ("", "./project/third [x]/"),
        ("", "{top}/project/third [x]"),
        ("", "{top}/link/third [x]"),
        ("", "project/third*/t.cu"),
        ("project/src", "../third [x]"),
        ("project", "third [x]/t.cu"),
    ],
)
def test_exclude_takes_a_path_as_the_shell_completes_it(cwd, value, tmp_path):
    project = write_tree(tmp_path / "project", {"src/a.cu": CUDA, "third [x]/t.cu": CUDA})
    (tmp_path / "link").symlink_to(project)
    said = write(tmp_path / cwd, "--exclude", value.format(top=tmp_path), project)
    assert (project / "third [x]/t.cu").read_text() == CUDA and (project / "src/a.cu").read_text() == HIP
    assert "matches nothing" not in said


def test_an_exclude_that_matches_nothing_is_named(tmp_path):
    write_tree(tmp_path, {"a.cu": CUDA, "third/t.cu": CUDA})
    said = write(tmp_path, "--exclude", "thrid", "--exclude", "t.*", ".")
    assert "--exclude thrid matches nothing" in said and said.count("matches nothing") == 1


def test_an_excluded_folder_among_the_operands_is_left_alone(tmp_path):
    write_tree(tmp_path, {"src/a.cu": CUDA, "third/t.cu": CUDA})
    assert "matches nothing" not in write(tmp_path, "--exclude", "third", "src", "third")
    assert (tmp_path / "third/t.cu").read_text() == CUDA


@pytest.mark.parametrize("name", ["build.sh", "meson.build", "app.vcxproj", "kernels.py", "run.bat"])
def test_a_named_file_in_another_language_is_refused(name, tmp_path):
    before = snapshot(write_tree(tmp_path, UNKNOWN_KINDS))
    assert f"{name}: not ported: it is not C, C++" in write(tmp_path, name, status=2)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("name", ["config.cuh.tmpl", "kernels.tcu", "Kernels"])
def test_a_named_source_of_any_ending_is_ported(name, tmp_path):
    write(write_tree(tmp_path, {name: CUDA}), name)
    assert (tmp_path / name).read_text() == HIP


def test_rename_names_the_unread_files_that_name_a_renamed_one(tmp_path):
    files = {
        "my a.cu": CUDA,
        "run.sh": '\ncc "src/my a.cu"\n',
        "old/Makefile": "all: *.cu\n",
        "other.sh": "cc many-a.cu a.cuh\n",
    }
    said = write(write_tree(tmp_path, files), "--rename", "--exclude", "old", ".")
    assert "run.sh:2:9: this line names my a.cu, which is renamed to my a.hip" in said
    assert "old/Makefile:1:6: this line names *.cu" in said and "other.sh" not in said


@pytest.mark.parametrize("build", ["CMakeLists.txt", "Makefile"])
def test_no_file_is_renamed_if_a_pattern_would_lose_the_others(build, tmp_path):
    texts = {"CMakeLists.txt": "file(GLOB all *.cu)\n", "Makefile": "%.o: %.cu\n\tnvcc -c $<\n"}
    write_tree(tmp_path, {".hipls.json": "{}", "a.cu": CUDA, "b.cu": CUDA, build: texts[build]})
    assert f"{build}:1:" in write(tmp_path, "--rename", "a.cu", status=2)
    assert (tmp_path / "a.cu").read_text() == HIP and (tmp_path / build).read_text() == texts[build]


@pytest.mark.parametrize("pattern, status", [("src/*", 0), ("${ROOT}/src/k*", 0), ("${D}/*", 2), ("b*", 2)])
def test_only_a_pattern_that_can_match_a_kept_file_stops_the_rename(pattern, status, tmp_path):
    build = f"file(GLOB_RECURSE all {pattern}.cu)\n"
    write_tree(tmp_path, {".hipls.json": "{}", "src/k.cu": CUDA, "other/b.cu": CUDA, "CMakeLists.txt": build})
    write(tmp_path, "--rename", "src", status=status)
    assert (tmp_path / "src/k.hip").exists() == (status == 0)


def test_a_name_that_may_mean_a_file_that_is_not_renamed_is_pointed_out(tmp_path):
    build = "add_library(x one/k.cu\n  ${OTHER}/k.cu two/k.cu)\n"
    write_tree(tmp_path, {".hipls.json": "{}", "one/k.cu": CUDA, "two/k.cu": CUDA, "CMakeLists.txt": build})
    said = write(tmp_path, "--rename", "one")
    assert "CMakeLists.txt:2:3: this line now names k.hip; if it meant two/k.cu" in said
    assert said.count("this line now names") == 1
