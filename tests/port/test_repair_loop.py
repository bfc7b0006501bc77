"""`port` checks and repairs by default, and says what is known."""

import json
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest
from cli.trees import snapshot
from support.cli import WITH_ROCM, run_hipls, write_tree
from support.compiler import KERNEL, workers_of
from support.paths import HIPLS
from support.workers import Recorder

FLAGS = (*WITH_ROCM, "--arch", "gfx90a")
HEADER = "#pragma once\ninline int *ints(void *p) { return p; }\n"
UNIT = '#include "ints.h"\n' + KERNEL
COMPILES = "translation units compile for ROCm 7.2 on gfx90a"


def port(folder, *flags, status=0):
    return run_hipls("port", *FLAGS, *flags, cwd=folder, status=status).stderr.decode().splitlines()


@pytest.fixture
def tree(tmp_path):
    return write_tree(tmp_path / "tree", {"ints.h": HEADER, "a.cu": UNIT, "b.cu": UNIT + "int n;\n"})


def test_units_that_share_an_error_share_its_repair_and_undo_takes_it_back(tree):
    before = snapshot(tree)
    said = port(tree, "--write", ".")
    assert (tree / "ints.h").read_text().count("(int *)") == 1
    assert (
        said[-1].startswith(f"2 of 2 {COMPILES}") and "3 fixes in 3 of 3 files; 0 findings left" in said[-2]
    )
    run_hipls("undo", cwd=tree)
    assert snapshot(tree) == before


@pytest.mark.parametrize("flags", ["--out ../other --jobs 1", "--out ../other --jobs 5"])
def test_the_result_depends_neither_on_the_destination_nor_on_jobs(flags, tree):
    port(tree, *flags.split(), ".")
    port(tree, "--write", ".")
    for name in ("ints.h", "a.cu", "b.cu"):
        assert (tree / name).read_text() == (tree.parent / "other" / name).read_text()


def test_check_lists_a_repair_as_a_safe_fix(tree):
    done = run_hipls("check", "--verify", "--format", "json", *FLAGS, ".", cwd=tree, status=1)
    (finding,) = [each for each in json.loads(done.stdout)["findings"] if each["file"] == "ints.h"]
    assert (finding["code"], finding["fix"], finding["line"]) == ("void-pointer", "safe", 2)
    assert f"2 of 2 {COMPILES}" in done.stderr.decode()


def test_errors_change_the_exit_status_only_with_verify_and_rule_out_an_all_clear(tree):
    write_tree(tree, {"b.cu": UNIT + "int n = unknown; // hipls-ignore\n"})
    port(tree, "--diff", "--verify", ".", status=1)
    said = port(tree, "--write", ".")
    assert said[-1].startswith(f"1 of 2 {COMPILES}") and "1 translation unit has errors" in said[-2]


@pytest.mark.parametrize("way", ["--skip void-pointer .", "--exclude ints.h .", "a.cu"])
def test_a_repair_stays_out_of_what_the_user_left_out(way, tree):
    assert port(tree, "--write", *way.split())[-1].startswith("0 of ")
    assert (tree / "ints.h").read_text() == HEADER


def test_a_count_that_rests_on_an_unported_header_says_so(tmp_path):
    write_tree(tmp_path, {"a.cu": '#include "s.h"\n' + KERNEL, "s.h": "cudaStream_t stream;\n"})
    assert "such as s.h, are ported too" in port(tmp_path, "--write", "a.cu")[-1]


def test_a_repair_that_breaks_another_unit_is_taken_back(tmp_path):
    header = "inline TYPE *get(void *p) { return SOURCE; }\n"
    files = {
        "get.h": header.replace("SOURCE", "p"),
        "a.cu": '#define TYPE Local\nstruct Local {};\n#include "get.h"\n' + KERNEL,
        "b.cu": '#define TYPE void\n#include "get.h"\n' + KERNEL,
    }
    said = port(write_tree(tmp_path, files), "--write", ".")
    assert (tmp_path / "get.h").read_text() == files["get.h"]
    assert said[-1].startswith(f"1 of 2 {COMPILES}") and said[0].startswith("get.h:1:")


def test_units_that_disagree_on_a_repair_leave_the_error(tmp_path):
    files = {"get.h": "inline TYPE *get(void *p) { return p; }\n"}
    files |= {f"{name}.cu": f'#define TYPE {name}\n#include "get.h"\n' + KERNEL for name in ("int", "char")}
    assert port(write_tree(tmp_path, files), "--write", ".")[-1].startswith(f"0 of 2 {COMPILES}")
    assert (tmp_path / "get.h").read_text() == files["get.h"]


def test_the_header_style_is_repaired_too(tree):
    assert port(tree, "--write", "--style", "header", ".")[-1].startswith(f"2 of 2 {COMPILES}")
    assert port(tree, "--diff", "--verify", ".")[-1].startswith(f"2 of 2 {COMPILES}")


@pytest.mark.parametrize(
    "flags, words",
    [((), "needs ROCm's headers"), ((*WITH_ROCM, "--no-verify"), "Without --no-verify")],
)
def test_a_port_that_was_not_compiled_says_so(flags, words, tree):
    last = run_hipls("port", "--write", *flags, ".", cwd=tree).stderr.decode().splitlines()[-1]
    assert last.startswith("Nothing was compiled.") and words in last
    assert (tree / "ints.h").read_text() == HEADER


def test_standard_input_is_not_compiled():
    done = run_hipls("port", *FLAGS, "-", stdin=KERNEL + HEADER)
    assert done.stderr == b"" and b"return p;" in done.stdout


def test_ctrl_c_during_the_check_leaves_the_tree_untouched(tree, tmp_path):
    before = snapshot(tree)
    environment = {"XDG_CACHE_HOME": str(tmp_path / "cold")}
    command = [HIPLS, "port", "--write", *FLAGS, "."]
    heed_interrupt = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command, cwd=tree, env=environment, preexec_fn=heed_interrupt) as run:
        while not workers_of(run.pid):
            assert run.poll() is None
            time.sleep(0.005)
        run.send_signal(signal.SIGINT)
    assert run.returncode == -signal.SIGINT and snapshot(tree) == before


def test_a_unit_that_asks_for_no_repair_is_parsed_again_only_once(tmp_path):
    # The second error is an instantiation's, and shows only once the first is repaired.
    header = (
        "template <class T> struct Box { template <int N> T get() { return T{N + 0.5}; } };\n"
        "template <class T> T first(Box<T> box) { return box.get<0>(); }\n"
    )
    asks = '#include "box.h"\nint n = first(Box<int>());\n' + KERNEL
    files = {"box.h": "#pragma once\n#ifdef USED\n" + header + "#endif\n", "a.cu": "#define USED\n" + asks}
    tree = write_tree(tmp_path / "tree", {**files, "b.cu": '#include "box.h"\n' + KERNEL})
    recorder = Recorder(tmp_path / "requests")
    said = run_hipls("port", *FLAGS, "--diff", ".", cwd=tree, env=recorder.env).stderr.decode()
    assert f"2 of 2 {COMPILES}" in said
    parsed = [
        Path(each["params"]["path"]).name
        for each in recorder.take()
        if "--cuda-device-only" in each["params"]["arguments"]
    ]
    assert (parsed.count("a.cu"), parsed.count("b.cu")) == (3, 2)
