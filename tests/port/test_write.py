"""--write, its backups, and undo."""

import os
import re
import subprocess

import pytest
from cli.journals import journal, record
from cli.trees import CUDA, HIP, JOURNAL, NEEDS_SUPPORT, git, snapshot, without_privileges
from support.cli import run_hipls, write_tree
from support.paths import HIPLS

FILES = {"a.cu": CUDA, "src/b.cu": NEEDS_SUPPORT, "src/c.cuh": CUDA, "src/plain.c": "int n;\n"}
EDIT = "void later() { cudaDeviceSynchronize(); }\n"


@pytest.fixture
def tree(tmp_path):
    return write_tree(tmp_path / "tree", FILES)


def write(tree, *flags, status=0):
    return run_hipls("port", "--write", *flags, ".", cwd=tree, status=status).stderr.decode()


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.mark.parametrize("mode", [0o644, 0o755, 0o400, 0o666])
def test_a_file_and_its_backup_keep_the_mode(mode, tree):
    (tree / "a.cu").chmod(mode)
    write(tree)
    after = snapshot(tree)
    assert after["a.cu"] == (HIP.encode(), mode) and after["a.cu.prehip"] == (CUDA.encode(), mode)


def test_a_reader_of_the_old_file_sees_all_of_it(tree):
    with open(tree / "a.cu") as reader:
        write(tree)
        assert reader.read() == CUDA


def test_a_file_that_needs_nothing_is_not_touched(tree):
    before = (tree / "src/plain.c").stat()
    write(tree)
    assert (tree / "src/plain.c").stat().st_mtime_ns == before.st_mtime_ns
    assert not (tree / "src/plain.c.prehip").exists()


def test_a_second_run_changes_nothing_and_records_nothing(tree):
    write(tree)
    once = snapshot(tree)
    write(tree)
    assert snapshot(tree) == once


def test_a_second_run_keeps_the_original_and_the_edits_since(tree):
    write(tree)
    append(tree / "a.cu", EDIT)
    write(tree)
    assert (tree / "a.cu").read_text() == HIP + EDIT.replace("cuda", "hip")
    assert (tree / "a.cu.prehip").read_text() == CUDA


def test_git_sees_nothing_but_the_port_without_backups(tree):
    git(tree, "init", "-q")
    git(tree, "add", ".")
    git(tree, "commit", "-qm", "CUDA")
    write(tree, "--no-backup")
    changes = git(tree, "status", "--porcelain").splitlines()
    assert changes == [" M a.cu", " M src/b.cu", " M src/c.cuh", "?? hipls_support.h"]


@pytest.mark.parametrize("flags", ["", "--no-backup", "--rename", "--rename --no-backup", "--style header"])
def test_undo_restores_the_tree_exactly(flags, tree):
    (tree / "a.cu").chmod(0o750)
    write_tree(tree, {"src/c.cuh.prehip": "from an older port", os.fsdecode(b"odd\n\xff.cu"): CUDA})
    before = snapshot(tree)
    write(tree, *flags.split())
    assert snapshot(tree, without=[JOURNAL]) != before
    run_hipls("undo", cwd=tree / "src")
    assert snapshot(tree) == before


def test_undo_names_the_folder_that_it_means(tree):
    write(tree)
    assert f" files in {tree}\n" in run_hipls("undo", "src/b.cu", cwd=tree).stderr.decode()
    assert f"to undo in {tree}\n" in run_hipls("undo", "a.cu", cwd=tree, status=2).stderr.decode()


def test_runs_are_undone_one_by_one(tree):
    write(tree)
    append(tree / "a.cu", EDIT)
    between = snapshot(tree)
    write(tree, "--rename")
    assert b"port before" in run_hipls("undo", cwd=tree).stderr
    assert snapshot(tree) == between


def test_a_restored_file_is_newer_than_what_was_built_from_the_port(tree):
    write(tree)
    os.utime(tree / "a.cu.prehip", (1, 1))
    run_hipls("undo", cwd=tree)
    assert (tree / "a.cu").stat().st_mtime > 1


@pytest.mark.parametrize("flags, name", [([], "src/b.cu"), (["--rename"], "src/b.hip")])
def test_undo_refuses_a_file_that_changed_since(flags, name, tree, tmp_path):
    before = snapshot(tree)
    write(tree, *flags)
    append(tree / name, EDIT)
    assert f"{name}: not restored" in run_hipls("undo", cwd=tree, status=2).stderr.decode()
    assert (tree / name).read_text().endswith(EDIT) and (tree / "a.cu").read_text() == CUDA
    assert (tree / "src/b.cu.prehip").exists() and (tree / "hipls_support.h").exists()

    (tree / name).rename(tmp_path / "kept")
    run_hipls("undo", cwd=tree)
    assert snapshot(tree) == before


def test_undo_keeps_a_created_file_that_changed_since(tree):
    write(tree)
    append(tree / "hipls_support.h", "// mine\n")
    assert b"hipls_support.h: not restored" in run_hipls("undo", cwd=tree, status=2).stderr
    assert (tree / "hipls_support.h").read_text().endswith("// mine\n")


def test_undo_needs_no_backups_and_follows_a_moved_tree(tree, tmp_path):
    before = snapshot(tree)
    write(tree)
    for backup in list(tree.rglob("*.prehip")):
        backup.unlink()
    run_hipls("undo", tree.rename(tmp_path / "moved"))
    assert snapshot(tmp_path / "moved") == before


def test_undo_finds_the_tree_from_where_the_port_was_run(tree, tmp_path):
    other = write_tree(tmp_path / "other", FILES)
    for name in ("tree", "other"):
        run_hipls("port", "--write", name, cwd=tmp_path)
    assert b"`hipls undo other`" in run_hipls("undo", cwd=tmp_path, status=2).stderr
    run_hipls("undo", "other", cwd=tmp_path)
    run_hipls("undo", cwd=tmp_path)
    assert (tree / "a.cu").read_text() == (other / "a.cu").read_text() == CUDA


@pytest.mark.parametrize("flags", ["--write", "--write --rename", "--out ../out"])
@pytest.mark.parametrize("locked", ["src", "include"])
def test_if_one_file_cannot_be_written_none_is(flags, locked, tree, tmp_path):
    write_tree(tree, {".hipls.json": '{"headerFolder": "include"}', "include/plain.h": ""})
    write_tree(tmp_path / "out", {"src/mine": "", "include/mine": ""})
    before = snapshot(tmp_path)
    folder = (tmp_path / "out" if "--out" in flags else tree) / locked
    folder.chmod(0o555)
    command = [*without_privileges(), HIPLS, "port", *flags.split(), "."]
    done = subprocess.run(command, cwd=tree, capture_output=True, text=True)
    folder.chmod(0o755)
    assert done.returncode == 2 and re.search(f"{locked}/.*: permission denied", done.stderr)
    assert "no file was changed" in done.stderr and "fixes in" not in done.stderr
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("flags", ["", "--no-backup --rename"])
def test_extended_attributes_survive_a_port_and_its_undo(flags, tree):
    os.setxattr(tree / "a.cu", "user.origin", b"mine")
    (tree / "a.cu").chmod(0o444)
    command = [*without_privileges(), HIPLS, "port", "--write", *flags.split(), "."]
    said = subprocess.run(command, cwd=tree, capture_output=True, text=True, check=True).stderr
    ported = tree / ("a.hip" if flags else "a.cu")
    assert os.getxattr(ported, "user.origin") == b"mine" and ported.read_text() == HIP
    assert f"{ported.name}: the file is read-only" in said
    run_hipls("undo", cwd=tree)
    assert os.getxattr(tree / "a.cu", "user.origin") == b"mine"


def test_a_hard_link_that_is_parted_is_named_and_its_other_name_keeps_the_original(tree, tmp_path):
    os.link(tree / "a.cu", tmp_path / "snapshot.cu")
    assert "a.cu: the ported file is no longer a hard link" in write(tree)
    assert (tmp_path / "snapshot.cu").read_text() == CUDA


def test_a_file_that_was_moved_is_named_and_comes_back_only_by_force(tree):
    write(tree, "--no-backup")
    (tree / "a.cu").rename(tree / "moved.cu")
    for _ in range(2):
        assert b"a.cu: not restored: it was moved" in run_hipls("undo", cwd=tree, status=2).stderr
    assert not (tree / "a.cu").exists() and (tree / "src/c.cuh").read_text() == CUDA
    assert b"a.cu: it was missing" in run_hipls("undo", "--force", cwd=tree).stderr
    assert (tree / "a.cu").read_text() == CUDA and not (tree / JOURNAL).exists()


def test_an_edited_file_does_not_block_the_ports_before(tree):
    run_hipls("port", "--write", "src", cwd=write_tree(tree, {".hipls.json": "{}"}))
    write(tree)
    append(tree / "a.cu", EDIT)
    assert b"a.cu: not restored" in run_hipls("undo", cwd=tree, status=2).stderr
    assert (tree / "src/c.cuh").read_text() == HIP
    run_hipls("undo", cwd=tree)
    assert (tree / "src/c.cuh").read_text() == CUDA and (tree / "a.cu").read_text() == HIP + EDIT
    assert b"your version is now a.cu.edited" in run_hipls("undo", "--force", cwd=tree).stderr
    assert (tree / "a.cu").read_text() == CUDA and (tree / "a.cu.edited").read_text() == HIP + EDIT


@pytest.mark.parametrize("edited, stays", [("a.cu", False), ("src/b.cu", True)])
def test_the_support_header_stays_only_for_a_kept_file_that_includes_it(edited, stays, tree):
    write(tree)
    append(tree / edited, EDIT)
    run_hipls("undo", cwd=tree, status=2)
    assert (tree / "hipls_support.h").exists() == stays


def test_runs_at_the_same_time_lose_nothing(tree):
    before = snapshot(tree)
    runs = [
        subprocess.Popen([HIPLS, "port", "--write", "."], cwd=tree, stderr=subprocess.DEVNULL)
        for _ in range(6)
    ]
    assert {run.wait() for run in runs} <= {0, 2}
    assert (tree / "a.cu").read_text() == HIP
    while (tree / JOURNAL).exists():
        run_hipls("undo", cwd=tree)
    assert snapshot(tree) == before


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda text: text[:-30], b"damaged"),
        (lambda text: text.replace(b"cudaFree", b"cudaFrei"), b"damaged"),
        (lambda text: text.replace(b"hipls-undo 2", b"hipls-undo 3"), b"later release"),
    ],
)
def test_a_record_that_cannot_be_read_changes_nothing(spoil, message, tree):
    write(tree)
    path = tree / JOURNAL / "1.run"
    path.write_bytes(spoil(path.read_bytes()))
    before = snapshot(tree)
    assert message in run_hipls("undo", cwd=tree, status=2).stderr
    assert snapshot(tree) == before


def test_a_record_in_the_first_format_can_be_undone(tmp_path):
    records = journal(
        record("a.cu", CUDA, HIP, "a.hip", has_backup=True), record("new.h", "", "x", is_new=True)
    )
    write_tree(tmp_path, {"a.hip": HIP, "a.cu.prehip": CUDA, "new.h": "x", f"{JOURNAL}/1.run": records})
    run_hipls("undo", cwd=tmp_path)
    assert {name: entry[0] for name, entry in snapshot(tmp_path).items()} == {"a.cu": CUDA.encode()}


def test_the_last_run_is_undone_first_though_it_was_of_a_part(tree):
    write(tree)
    append(tree / "src/c.cuh", EDIT)
    between = snapshot(tree)
    run_hipls("port", "--write", "src", cwd=tree)
    run_hipls("undo", cwd=tree)
    assert snapshot(tree) == between
