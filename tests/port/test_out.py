"""--out and --rename."""

import os

import pytest
from cli.trees import CUDA, HIP, JOURNAL, NEEDS_SUPPORT, RECORDS, snapshot
from support.cli import run_hipls, write_tree

FILES = {
    "src/a.cu": CUDA,
    "src/b.cu": NEEDS_SUPPORT,
    "src/plain.c": "int n;\n",
    "config.h.in": "#cmakedefine FAST\n",
    "data/weights.bin": bytes(range(256)),
}


@pytest.fixture
def tree(tmp_path):
    return write_tree(tmp_path / "tree", FILES)


def times(folder):
    return {
        path: (path.lstat().st_ino, path.lstat().st_mtime_ns)
        for path in folder.rglob("*")
        if not path.is_dir() and not set(path.parts) & set(RECORDS)
    }


def test_the_other_tree_is_what_writing_in_place_gives(tree, tmp_path):
    (tree / "src/a.cu").chmod(0o750)
    before = snapshot(tree)
    run_hipls("port", "--out", tmp_path / "new/out", "--all-files", tree)
    assert snapshot(tree) == before
    run_hipls("port", "--write", "--no-backup", tree)
    assert snapshot(tmp_path / "new/out", without=RECORDS) == snapshot(tree, without=[JOURNAL])


def test_other_files_are_left_out_and_counted(tree, tmp_path):
    done = run_hipls("port", "--out", tmp_path / "out", tree)
    assert b"1 file of other kinds not copied; --all-files" in done.stderr
    assert (tmp_path / "out/config.h.in").exists() and not (tmp_path / "out/data").exists()


@pytest.mark.parametrize("style", ["rewrite", "header"])
@pytest.mark.parametrize("is_half_ported", [False, True])
def test_only_what_changed_is_written_again(style, is_half_ported, tree, tmp_path):
    if is_half_ported:  # the tree then has headers, which the other tree must have more of
        run_hipls("port", "--write", "--style", style, "--exclude", "a.cu", tree)
        write_tree(tree, {"src/c.cu": "__global__ void meet() { __syncwarp(); }\n"})
    command = ["port", "--out", tmp_path / "out", "--all-files", "--style", style, tree]
    run_hipls(*command)
    first = times(tmp_path / "out")
    (tree / "src/a.cu").write_text(CUDA + "int more;\n")
    run_hipls(*command)
    assert {path.name for path, _ in times(tmp_path / "out").items() - first.items()} == {"a.cu"}


def test_a_tree_inside_the_source_is_not_ported_into_itself(tree):
    run_hipls("port", "--out", "hip", ".", cwd=tree)
    once = snapshot(tree)
    run_hipls("port", "--out", "hip", ".", cwd=tree)
    assert snapshot(tree) == once


@pytest.mark.parametrize(
    "out, operands", [("../link", ["."]), ("..", ["."]), ("src", ["a.cu", "src/b.cu"]), ("src", ["."])]
)
def test_sources_are_never_the_target(out, operands, tree, tmp_path):
    (tmp_path / "link").symlink_to(tree)
    write_tree(tree, {"a.cu": CUDA + "// top\n", "tree/src/a.cu": CUDA + "// inner\n"})
    before = snapshot(tmp_path)
    assert b"--out" in run_hipls("port", "--out", out, *operands, cwd=tree, status=2).stderr
    assert snapshot(tmp_path) == before


def test_links_within_the_tree_lead_to_the_ported_files(tree, tmp_path):
    (tree / "include").symlink_to(tree / "src")
    for _ in range(2):
        run_hipls("port", "--out", tmp_path / "out", tree)
    assert os.readlink(tmp_path / "out/include") == "src"
    assert (tmp_path / "out/include/a.cu").read_text() == HIP


def test_an_unported_library_comes_along(tree, tmp_path):
    write_tree(tree, {"deps/cub/cub.cuh": CUDA})
    run_hipls("port", "--out", tmp_path / "out", tree)
    assert (tmp_path / "out/deps/cub/cub.cuh").read_text() == CUDA


def test_rename_updates_includes(tree):
    write_tree(tree, {"all.cu": '#include "src/a.cu"\n#include <b.cu>\n#include "elsewhere.cu" // a.cu\n'})
    run_hipls("port", "--write", "--rename", "--no-backup", ".", cwd=tree)
    assert not list(tree.rglob("*.cu")) and (tree / "src/a.hip").read_text() == HIP
    assert (
        (tree / "all.hip")
        .read_text()
        .endswith('#include "src/a.hip"\n#include <b.hip>\n#include "elsewhere.cu" // a.cu\n')
    )


def test_rename_updates_build_files(tree):
    write_tree(tree, {
        "CMakeLists.txt": "project(app LANGUAGES CUDA)\nadd_executable(app src/a.cu src/b.cu)\n",
        "src/Makefile": "app: a.cu b.cu\n\tnvcc -o $@ a.cu b.cu\n",
    })  # fmt: skip
    run_hipls("port", "--write", "--rename", ".", cwd=tree)
    for name in ("CMakeLists.txt", "src/Makefile"):
        text = (tree / name).read_text()
        assert "a.hip" in text and "b.hip" in text and ".cu" not in text


def test_rename_of_a_part_updates_the_rest_of_the_project_and_ports_none_of_it(tree):
    write_tree(tree, {".hipls.json": "{}", "user.cu": '#include "src/a.cu"\n#include "src/b.cu"\n' + CUDA})
    run_hipls("port", "--write", "--rename", "src/a.cu", cwd=tree)
    assert (tree / "user.cu").read_text() == '#include "src/a.hip"\n#include "src/b.cu"\n' + CUDA


def test_rename_overwrites_nothing(tree):
    write_tree(tree, {"src/a.hip": "// mine\n", "user.h": '#include "src/a.cu"\n'})
    done = run_hipls("port", "--write", "--rename", ".", cwd=tree, status=2)
    assert b"src/a.cu: not renamed: a.hip exists already" in done.stderr
    assert (tree / "src/a.hip").read_text() == "// mine\n" and (tree / "src/a.cu").read_text() == HIP
    assert (tree / "user.h").read_text() == '#include "src/a.cu"\n'


def test_rename_points_at_strings_that_name_a_file(tree):
    write_tree(tree, {"load.c": '\nconst char *kernel = "src/a.cu";\n'})
    done = run_hipls("port", "--write", "--rename", ".", cwd=tree)
    assert b"load.c:2:23: this string names a.cu, which is renamed to a.hip" in done.stderr


def test_an_empty_folder_name_is_not_taken_for_the_current_folder(tmp_path):
    write_tree(tmp_path, {"src/a.cu": CUDA})
    done = run_hipls("port", "--out", "", "src", cwd=tmp_path, status=2)
    assert "--out needs a value" in done.stderr.decode()
    assert [path.name for path in tmp_path.iterdir()] == ["src"]
