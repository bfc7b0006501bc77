"""A workspace cannot make hipls hang, or write outside its tree."""

import os

import pytest
from cli.journals import journal, record
from cli.trees import CUDA, HIP, JOURNAL, NEEDS_SUPPORT, snapshot
from support.cli import check, run_hipls, write_tree


@pytest.fixture
def outside(tmp_path):
    """A folder beside the tree, which must come through untouched."""
    folder = write_tree(tmp_path / "outside", {"victim.cu": CUDA, "a.cu": "precious"})
    before = snapshot(folder)
    yield folder
    assert snapshot(folder) == before


@pytest.fixture
def tree(tmp_path):
    return write_tree(tmp_path / "tree", {".git/HEAD": "", "a.cu": CUDA, "sub/a.cu": NEEDS_SUPPORT})


def test_the_walk_follows_no_link(tree, outside):
    for name, target in {
        "file.cu": outside / "victim.cu",
        "out": outside,
        "sub/loop": tree,
        "self": "self",
        "gone.cu": "nowhere",
    }.items():
        (tree / name).symlink_to(target)
    done = run_hipls("port", "--write", "--rename", ".", cwd=tree)
    assert b"file.cu: uses CUDA, but is not ported: a symbolic link" in done.stderr
    assert (tree / "a.hip").read_text() == HIP


@pytest.mark.parametrize("command", ["port --write", "hipify -inplace"])
@pytest.mark.parametrize("operand", ["file.cu", "out/victim.cu"])
def test_a_named_link_out_of_the_tree_is_refused(command, operand, tree, outside):
    (tree / "file.cu").symlink_to(outside / "victim.cu")
    (tree / "out").symlink_to(outside)
    assert b"symbolic link" in run_hipls(*command.split(), operand, cwd=tree, status=2).stderr


def test_a_named_link_within_the_tree_stays_a_link(tree):
    (tree / "link.cu").symlink_to("a.cu")
    run_hipls("port", "--write", "link.cu", "a.cu", cwd=tree)
    assert (tree / "link.cu").is_symlink() and (tree / "a.cu").read_text() == HIP


def test_a_tree_may_itself_be_reached_through_a_link(tree, tmp_path):
    (tmp_path / "way").symlink_to(tree)
    run_hipls("port", "--write", tmp_path / "way")
    run_hipls("undo", tmp_path / "way")
    assert (tree / "a.cu").read_text() == CUDA


@pytest.mark.parametrize("target", ["", "a.cu", "new"])
@pytest.mark.parametrize(
    "name",
    [
        "hipls_support.h",
        "hipls_compat.h",
        "a.cu.prehip",
        JOURNAL,
        f"{JOURNAL}/unfinished.tmp",
        f"{JOURNAL}/.gitignore",
    ],
)
def test_no_file_that_hipls_creates_is_written_through_a_link(name, target, tree, outside):
    (tree / name).parent.mkdir(exist_ok=True)
    (tree / name).symlink_to(outside / target)
    run_hipls("port", "--write", "--style", "header", ".", cwd=tree, status=(0, 2))
    run_hipls("undo", cwd=tree, status=(0, 2))
    assert (tree / "a.cu").read_text() == CUDA


def test_settings_cannot_send_a_header_out_of_the_tree(tree, outside, tmp_path):
    write_tree(tree, {".hipls.json": '{"style": "header", "headerFolder": "../outside"}'})
    for flags in (["--write"], ["--out", tmp_path / "out"]):
        assert b"headerFolder" in run_hipls("port", *flags, ".", cwd=tree, status=2).stderr


def test_links_in_the_other_tree_are_not_written_through(tree, outside, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "sub").symlink_to(outside)
    (out / "a.cu").symlink_to(outside / "a.cu")
    assert b"symbolic link" in run_hipls("port", "--out", out, tree, status=2).stderr
    (out / "sub").unlink()
    run_hipls("port", "--out", out, "--force", tree)
    assert (out / "a.cu").read_text() == HIP and not (out / "a.cu").is_symlink()
    run_hipls("undo", out)
    assert (out / "a.cu").readlink() == outside / "a.cu"


@pytest.mark.parametrize(
    "path", ["../outside/new", "out/new", "out/deeper/new", ".git/hooks/pre-commit", "{outside}/new"]
)
def test_a_record_that_came_with_the_tree_reaches_nothing_else(path, tree, outside):
    (tree / "out").symlink_to(outside)
    path = path.format(outside=outside)
    records = [record(path, "planted", ""), record("moved.cu", CUDA, CUDA, new_path="out/victim.cu")]
    write_tree(tree, {f"{JOURNAL}/1.run": journal(*records)})
    assert run_hipls("undo", cwd=tree, status=2).stderr.count(b"outside the tree") == 2
    assert os.listdir(tree / ".git") == ["HEAD"]


def test_includes_of_devices_pipes_and_cycles_do_not_hang(tree):
    os.mkfifo(tree / "pipe")
    (tree / "zero").symlink_to("/dev/zero")
    names = ["/dev/zero", "/dev/stdin", "pipe", "zero", "sub", "b.cu", "cycle.h", "x/" * 3000]
    includes = "".join(f'#include "{name}"\n' for name in names)
    write_tree(tree, {"b.cu": CUDA + includes, "cycle.h": includes})
    assert run_hipls("port", "b.cu", cwd=tree).stdout.decode() == HIP + includes


@pytest.mark.parametrize(
    "name",
    [
        ".gitignore",
        ".hipls.json",
        "hipls_support.h",
        "hipls_compat.h",
        "table.tsv",
        "Makefile",
        "a.cu.prehip",
        f"{JOURNAL}/1.run",
    ],
)
@pytest.mark.parametrize("kind", ["pipe", "device"])
def test_no_file_that_hipls_reads_can_make_it_wait(name, kind, tree):
    write_tree(tree, {".hipls.json": '{"mappings": ["table.tsv"], "style": "header"}'})
    (tree / JOURNAL).mkdir()
    (tree / name).unlink(missing_ok=True)
    if kind == "pipe":
        os.mkfifo(tree / name)
    else:
        (tree / name).symlink_to("/dev/zero")
    run_hipls("port", "--write", ".", cwd=tree, status=(0, 2))
    run_hipls("undo", cwd=tree, status=(0, 2))
    assert (tree / "a.cu").read_text() == CUDA


def test_patterns_take_no_exponential_time(tree):
    write_tree(
        tree, {".gitignore": "*a" * 60 + "b*\n" + "**/a/" * 40 + "b*\n", "a/" * 60 + "a" * 200 + ".cu": CUDA}
    )
    assert len({each["file"] for each in check(".", cwd=tree)}) == 3


@pytest.mark.parametrize("command", ["check", "report", "port --write"])
def test_a_name_cannot_steer_the_terminal(command, tree):
    write_tree(
        tree,
        {"\x1b[2Jx\nforged.cu": CUDA + "void f() { cudaVDPAUGetDevice(0, 0, 0); }", "\x1b]0;.cu": bytes(99)},
    )
    done = run_hipls(*command.split(), ".", cwd=tree, status=2)
    assert b"forged" in done.stdout + done.stderr
    assert b"\x1b" not in done.stdout + done.stderr and b"\nforged" not in done.stdout + done.stderr


@pytest.mark.parametrize("command", ["report", "port a.cu", "hipify a.cu"])
def test_an_output_file_is_not_written_through_a_link_out_of_the_tree(command, tree, outside):
    (tree / "result").symlink_to(outside / "a.cu")
    assert b"symbolic link" in run_hipls(*command.split(), "-o", "result", cwd=tree, status=2).stderr
