"""Which files of a tree count, and which are someone else's."""

import json
import random
import re

import pytest
from cli.trees import CUDA, HIP, git
from support.cli import check, run_hipls, write_tree


def checked_files(folder, *arguments):
    return {each["file"] for each in check(*(arguments or ["."]), cwd=folder)}


def tree_of(folder, *names):
    return write_tree(folder, dict.fromkeys(names, CUDA))


def test_every_kind_of_source_is_found(tmp_path):
    endings = [
        "cu",
        "cuh",
        "hip",
        "c",
        "cc",
        "cpp",
        "cxx",
        "h",
        "hh",
        "hpp",
        "hxx",
        "inl",
        "inc",
        "ipp",
        "tpp",
        "tcc",
    ]
    sources = {f"deep/er/a.{ending}" for ending in endings}
    tree_of(tmp_path, *sources, "a.txt", "a.cu.prehip", "a.cu~", "a.cu.orig", ".#a.cu")
    assert checked_files(tmp_path) == sources


@pytest.mark.parametrize("data_files", [0, 20])
def test_a_file_of_any_ending_is_a_source_if_a_source_includes_it(data_files, tmp_path):
    strays = ["src/near.tcu", "lib/by_flag.device", "lib/last.def", "lib/Bare"]
    bystanders = ["src/unused.tcu", "other/last.def", "src/kernel.cl", "memory"]
    files = {
        "src/a.cpp": '#include "near.tcu"\n # include <by_flag.device>\n#include "../lib/middle.x"\n'
        '#include <memory>\n#include <lib/Bare>\nconst char *text =\n#include "kernel.cl"\n;\n',
        "lib/middle.x": '#include "lib/last.def"\n#include "middle.x"',
    }
    files |= {f"data/{number}.wav": "RIFF" for number in range(data_files)}
    tree = write_tree(tree_of(tmp_path, *strays, *bystanders), files)
    assert checked_files(tree) >= set(strays) and not checked_files(tree) & set(bystanders)
    run_hipls("port", "--write", ".", cwd=tree)
    assert [name for name in strays + bystanders if (tree / name).read_text() == CUDA] == bystanders
    run_hipls("undo", cwd=tree)
    assert {(tree / name).read_text() for name in strays} == {CUDA}


def test_build_output_and_hidden_folders_are_passed_over(tmp_path):
    tree_of(
        tmp_path, "a.cu", "out/made.cu", "CMakeFiles/id.cu", ".cache/a.cu", "env/lib/a.cu", "build/kept.cu"
    )
    write_tree(tmp_path, {"out/CMakeCache.txt": "", "env/pyvenv.cfg": ""})
    assert checked_files(tmp_path) == {"a.cu", "build/kept.cu"}


def test_ignore_patterns_mean_what_they_mean_to_git(tmp_path):
    dice = random.Random(6)
    parts = ["a", "b", "ab", "a b", "#c"]
    pieces = ["a", "b", "a*", "*", "**", "?", "[ab]", "[!a]*", "*.cu", "a.cu", "a b", "\\#c", "?b.c[u-v]"]
    for index in range(25):
        names = {"/".join(dice.choices(parts, k=dice.randint(1, 3))) + ".cu" for _ in range(25)}
        tree = tree_of(tmp_path / str(index), *names)
        for folder in (tree, tree / "a"):
            patterns = [
                dice.choice(["", "", "!"]) + dice.choice(["", "/"])
                + "/".join(dice.choices(pieces, k=dice.randint(1, 3)))
                + dice.choice(["", "", "/", " ", "\r"])
                for _ in range(4)
            ]  # fmt: skip
            write_tree(folder, {".gitignore": "\n".join(patterns)})
    git(tmp_path, "init", "-q")
    write_tree(tmp_path, {".git/info/exclude": "/7\n"})
    listed = git(tmp_path, "ls-files", "-z", "--others", "--exclude-standard", "*.cu").split("\0")
    assert checked_files(tmp_path) == set(listed[:-1])
    assert 100 < len(listed) < len(list(tmp_path.rglob("*.cu"))) - 50


def test_patterns_from_above_hold_below_unless_they_hide_the_named_folder(tmp_path):
    tree_of(tmp_path, "src/a.cu", "src/made.cu", "scratch/in/b.cu")
    write_tree(tmp_path, {".git/HEAD": "", ".gitignore": "made.cu\nscratch/**\n"})
    assert checked_files(tmp_path, "src", "scratch/in") == {"src/a.cu", "scratch/in/b.cu"}


def test_excludes_come_from_the_settings_and_the_flags(tmp_path):
    tree_of(tmp_path, "a.cu", "old/a.cu", "a_test.cu")
    write_tree(tmp_path, {".hipls.json": '{"exclude": ["old/"]}'})
    assert checked_files(tmp_path, "--exclude", "*_test.cu", ".") == {"a.cu"}
    assert checked_files(tmp_path, "old/a.cu") == {"old/a.cu"}


def test_a_folder_below_keeps_its_own_settings(tmp_path):
    write_tree(tree_of(tmp_path, "a.cu", "sub/a.cu"), {"sub/.hipls.json": '{"skip": ["cuda-api"]}'})
    assert [each["file"] for each in check(".", cwd=tmp_path) if each["code"] == "cuda-api"] == ["a.cu"]


def test_a_file_that_is_named_twice_is_done_once(tmp_path):
    tree_of(tmp_path, "a.cu")
    assert check(".", "a.cu", "./a.cu", cwd=tmp_path) == check("a.cu", cwd=tmp_path)


@pytest.mark.parametrize(
    "marker, folder, name",
    [
        ("deps/cutlass/include/cutlass/cutlass.h", "deps/cutlass", "CUTLASS"),
        ("lib/cub-1.8.0/cub/cub.cuh", "lib/cub-1.8.0", "CUB"),
        ("include/cub/cub.cuh", "include/cub", "CUB"),
        ("ext/cccl/cub/cub/cub.cuh", "ext/cccl", "CUB"),
        ("cutlass_kernels/cutlass/cutlass.h", "cutlass_kernels/cutlass", "CUTLASS"),
        ("thrust/version.h", "thrust", "Thrust"),
    ],
)
def test_nvidias_libraries_stay_unported_unless_asked_for(marker, folder, name, tmp_path):
    tree = tree_of(tmp_path / "my-thrust-app", marker, f"{folder}/more/a.cu", "include/cubic.h")
    done = run_hipls("port", "--write", ".", cwd=tree)
    assert f"{folder}: this copy of {name}" in done.stderr.decode()
    assert (tree / folder / "more/a.cu").read_text() == (tree / marker).read_text() == CUDA
    assert (tree / "include/cubic.h").read_text() == HIP
    assert checked_files(tree) == set()
    run_hipls("port", "--write", "--vendored", ".", cwd=tree)
    assert (tree / folder / "more/a.cu").read_text() == HIP


def test_such_a_library_is_ported_when_it_is_the_project(tmp_path):
    tree_of(tmp_path, "cutlass/include/cutlass/cutlass.h")
    assert checked_files(tmp_path, "cutlass") == {"cutlass/include/cutlass/cutlass.h"}


def test_other_dependencies_are_ported_and_reported_apart(tmp_path):
    tree_of(tmp_path, "a.cu", "third_party/rng/src/a.cu", "Externals/one.h", "libs/module/a.cu")
    write_tree(tmp_path, {"libs/module/.git": "gitdir: elsewhere"})
    report = json.loads(run_hipls("report", "--format", "json", cwd=tmp_path).stdout)
    assert report["fileCount"] == 1 and report["counts"]["automatic"] == 2
    found = {(each["folder"], each["ported"], each["counts"]["automatic"]) for each in report["vendored"]}
    assert found == {("third_party/rng", True, 2), ("Externals", True, 2), ("libs/module", True, 2)}
    run_hipls("port", "--write", ".", cwd=tmp_path)
    assert (tmp_path / "third_party/rng/src/a.cu").read_text() == HIP


def test_a_file_that_reaches_cuda_only_through_its_headers_is_checked(tmp_path):
    files = {
        "device.h": "#include <cuda_runtime.h>\ntypedef cudaDeviceProp Facts;\n",
        "all.h": '#include "all.h"\n#include "device.h"\n',
        "main.cpp": '#include "all.h"\nbool is_new(Facts facts) { return facts.major >= 8; }\n',
    }
    done = run_hipls("check", write_tree(tmp_path, files), status=1)
    assert re.search(rb"main\.cpp:2:\d+: .*\[compute-capability\]", done.stdout)


def test_macros_that_paste_names_are_followed_into_other_files_however_many_there_are(tmp_path):
    headers = {f"m{i}.h": f"#define CALL{i}(f) cuda##f\n" for i in range(8)}
    users = {f"u{i}.cu": f'#include "m{i}.h"\nvoid f() {{ CALL{i}(Free)(0); }}\n' for i in range(8)}
    run_hipls("port", "--write", "--fixes", "all", write_tree(tmp_path, headers | users))
    assert [name for name in headers if "hip##f" not in (tmp_path / name).read_text()] == []


def test_a_port_says_once_which_switch_it_rests_on(tmp_path):
    text = "#ifdef USE_HIP\n#define gpuFree hipFree\n#else\n#define gpuFree cudaFree\n#endif\n"
    tree = write_tree(tmp_path, {"a.h": text, "b.h": text})
    assert run_hipls("port", "--diff", tree).stderr.count(b"the AMD build must define USE_HIP") == 1
    assert b"must define" not in run_hipls("port", "--diff", "-D", "USE_HIP", tree).stderr
