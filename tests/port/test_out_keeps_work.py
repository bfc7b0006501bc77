"""--out replaces only what it wrote, and can be undone."""

import os

import pytest
from cli.trees import CUDA, HIP, JOURNAL, NEEDS_SUPPORT, snapshot
from support.cli import run_hipls, write_tree

MINE, MORE = "int mine;\n", "int more;\n"


@pytest.fixture
def source(tmp_path):
    return write_tree(tmp_path / "source", {"a.cu": CUDA, "lib/b.cu": NEEDS_SUPPORT, "data.bin": b"\0\1"})


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def port(source, *flags, status=0):
    return run_hipls("port", "--out", "../out", *flags, ".", cwd=source, status=status).stderr.decode()


def test_an_edit_stays_while_its_source_does(source, out):
    port(source)
    write_tree(out, {"a.cu": HIP + MINE})
    before = snapshot(out)
    assert "a.cu: kept with your edits" in port(source)
    assert snapshot(out) == before


def test_when_both_changed_the_new_port_waits_beside_the_edit_until_it_is_merged(source, out):
    port(source)
    write_tree(out, {"a.cu": HIP + MINE})
    write_tree(source, {"a.cu": CUDA + MORE})
    for _ in range(2):
        said = port(source, status=2)
        assert "out/a.cu: kept" in said and "a.cu.hipls-new" in said and "findings left" not in said
        assert (out / "a.cu").read_text() == HIP + MINE
        assert (out / "a.cu.hipls-new").read_text() == HIP + MORE
    write_tree(out, {"a.cu": HIP + MORE + MINE})
    (out / "a.cu.hipls-new").unlink()
    port(source)
    assert (out / "a.cu").read_text() == HIP + MORE + MINE and not (out / "a.cu.hipls-new").exists()


def test_a_merge_in_the_new_port_is_the_users_work_too(source, out):
    write_tree(out, {"a.cu": MINE})
    port(source, status=2)
    write_tree(out, {"a.cu.hipls-new": HIP + MINE})
    assert "a.cu.2.hipls-new" in port(source, status=2)
    assert (out / "a.cu.hipls-new").read_text() == HIP + MINE


def test_the_summary_counts_only_the_ports_that_were_placed(source, out):
    write_tree(out, {"lib/b.cu": MINE})
    assert "2 fixes in 1 of 2 files; 1 file is not ported" in port(source, status=2)


@pytest.mark.parametrize("name", ["a.cu", "data.bin", "hipls_support.h"])
def test_force_overwrites_and_undo_brings_the_users_file_back(name, source, out):
    port(source, "--all-files")
    clean = snapshot(out, without=[JOURNAL])
    (out / ".hipls-written").unlink()  # as in a folder that 0.1.0 wrote
    write_tree(out, {name: MINE})
    port(source, "--all-files", status=2)
    kept = snapshot(out)
    assert kept[name][0] == MINE.encode() and f"{name}.hipls-new" in kept
    port(source, "--all-files", "--force")
    assert snapshot(out, without=[JOURNAL]) == clean
    run_hipls("undo", out)
    assert snapshot(out) == kept


def test_a_link_of_the_users_is_not_replaced(source, out):
    (source / "include").symlink_to("lib")
    port(source)
    (out / "include").unlink()
    (out / "include").symlink_to("elsewhere")
    port(source)
    assert os.readlink(out / "include") == "elsewhere"


@pytest.mark.parametrize("place", ["source", "source/lib", ".", "deep/out"])
def test_undo_finds_the_run_and_removes_the_folder(place, source, tmp_path):
    before = snapshot(write_tree(source, {".hipls.json": "{}"}).parent)
    run_hipls("port", "--out", tmp_path / "deep/out", "--all-files", source, cwd=tmp_path)
    run_hipls("undo", cwd=tmp_path / place)
    assert snapshot(tmp_path) == before


def test_ports_in_place_and_to_a_folder_are_one_history(source, out):
    run_hipls("port", "--write", "a.cu", cwd=source)
    port(source)
    run_hipls("port", "--write", ".", cwd=source)
    run_hipls("undo", cwd=source)
    assert out.exists() and (source / "lib/b.cu").read_text() == NEEDS_SUPPORT
    run_hipls("undo", cwd=source)
    assert not out.exists() and (source / "a.cu").read_text() == HIP
    run_hipls("undo", cwd=source)
    assert (source / "a.cu").read_text() == CUDA


def test_undo_keeps_an_edited_output_and_what_the_user_added(source, out):
    port(source)
    write_tree(out, {"a.cu": HIP + MINE, "lib/notes": MINE})
    assert b"a.cu: not restored" in run_hipls("undo", out, status=2).stderr
    assert snapshot(out, without=[JOURNAL]).keys() == {"a.cu", "lib", "lib/notes"}


def test_a_copy_past_the_limit_is_known_again_without_being_read(source, out):
    with open(source / "data.bin", "wb") as data:
        data.truncate(65 << 20)
    port(source, "--all-files")
    first = (out / "data.bin").stat().st_ino
    port(source, "--all-files")
    assert (out / "data.bin").stat().st_ino == first
    run_hipls("undo", out)
    assert not out.exists()
