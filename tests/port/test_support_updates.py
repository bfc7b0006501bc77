"""A later port corrects the support code of an earlier one, unless the user has edited it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.cli import check, port, run_hipls, write_tree
from support.lsp_client import Editor

ROOT = Path(__file__).parents[2]
HEADER = "hipls_support.h"
KERNEL = "__global__ void k(int *p) { *p = __reduce_add_sync(0xffffffff, *p); }\n"
STAMP = re.compile(r"// hipls-support: .*\n")


def states(folder):
    found = check("--only", "outdated-support,edited-support", ".", cwd=folder)
    return [(each["code"], each["severity"]) for each in found]


def stamped(name, word, version=1):
    """A piece whose code is one word, with a stamp that fits it."""
    guard, value = f"HIPLS_SUPPORT_{name}", 2166136261
    for byte in f"#define {guard} \n{word} ".encode():
        value = (value ^ byte) * 16777619 % 2**32
    stamp = f"// hipls-support: version {version}, hash {value:08x}"
    return f"#ifndef {guard}\n#define {guard}\n{stamp}\n{word}\n#endif\n"


@pytest.mark.parametrize("style", ["rewrite", "header"])
@pytest.mark.parametrize("name", [HEADER, "pasted.h"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_outdated_piece_is_replaced_with_what_it_now_uses(style, name, ending, tmp_path):
    old = ("\ufeff// mine\n" + stamped("WARP_REDUCE", "faulty") + "int mine;\n").replace("\n", ending)
    tree = write_tree(tmp_path / "tree", {".hipls.json": f'{{"style": "{style}"}}', name: old, "a.c": ""})
    assert states(tree) == [("outdated-support", "warning")]
    run_hipls("port", "--out", tmp_path / "out", ".", cwd=tree)
    run_hipls("port", "--write", ".", cwd=tree)
    new = (tree / name).read_bytes().decode()
    assert new == (tmp_path / "out" / name).read_bytes().decode()
    assert new.startswith(f"\ufeff// mine{ending}#ifndef") and new.endswith(f"int mine;{ending}")
    assert "faulty" not in new and "hipls_compat.h" not in new and new.count("\n") == new.count(ending)
    guards = re.findall(r"#define HIPLS_SUPPORT_(\w+)", new)
    assert len(guards) == len(set(guards)) > 1 and guards[-1] == "WARP_REDUCE"
    assert states(tree) == [] and run_hipls("port", "--diff", ".", cwd=tree).stdout == b""
    run_hipls("undo", cwd=tree)
    assert (tree / name).read_bytes().decode() == old


def test_an_editor_ports_the_workspace_alike(tmp_path):
    old = stamped("WARP_REDUCE", "faulty")
    files = {".git": "", HEADER: old, "pasted.h": old, "a.cu": KERNEL.replace("reduce_add", "shfl_up")}
    by_command, by_editor = write_tree(tmp_path / "a", files), write_tree(tmp_path / "b", files)
    run_hipls("port", "--write", ".", cwd=by_command)
    with Editor(by_editor) as editor:
        result = editor.command("hipls.portWorkspace")
        for uri in set(result["uris"]) & set(editor.texts):
            editor.save(uri)
    for name in (HEADER, "pasted.h"):
        assert (by_editor / name).read_text() == (by_command / name).read_text() != old


@pytest.mark.parametrize("piece", [stamped("WARP_REDUCE", "later", 999), stamped("NOT_YET_KNOWN", "later")])
def test_a_piece_of_a_later_release_is_left_alone(piece, tmp_path):
    write_tree(tmp_path, {HEADER: piece, "a.c": ""})
    assert states(tmp_path) == [] and run_hipls("port", "--diff", ".", cwd=tmp_path).stdout == b""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("faulty", "mine"),
        ("faulty", "faulty // why"),
        ("#endif\n", ""),
        ("#ifndef HIPLS_SUPPORT_WARP_LANE", ""),
    ],
)
def test_an_edited_piece_is_reported_and_kept(old, new, tmp_path):
    text = stamped("WARP_LANE", "faulty").replace(old, new)
    write_tree(tmp_path, {HEADER: text, "a.c": ""})
    assert states(tmp_path) == [("edited-support", "warning")]
    run_hipls("port", "--write", "--fixes", "all", ".", cwd=tmp_path)
    assert (tmp_path / HEADER).read_text() == text


def test_an_edit_can_be_silenced(tmp_path):
    text = "// hipls-ignore: edited-support\n" + stamped("WARP_LANE", "faulty").replace("faulty", "mine")
    assert states(write_tree(tmp_path, {HEADER: text})) == []


def test_a_pasted_piece_gets_its_stamp_back(tmp_path):
    ported = port(write_tree(tmp_path, {"a.cu": KERNEL}) / "a.cu")
    assert STAMP.search(ported)
    assert port(write_tree(tmp_path, {"a.cu": STAMP.sub("", ported)}) / "a.cu") == ported


@pytest.mark.parametrize("style", ["LLVM", "GNU", "WebKit", "Google, IndentPPDirectives: BeforeHash"])
def test_formatting_is_no_edit(style, tmp_path):
    pieces = sorted((ROOT / "server/support").glob("*/*.hip"))
    text = ""
    for path in pieces:
        guard, code = f"HIPLS_SUPPORT_{path.stem.upper()}", re.sub(r'#include ".*\n', "", path.read_text())
        text += f"#ifndef {guard}\n#define {guard}\n{code}#endif\n\n"
    write_tree(tmp_path, {HEADER: text, "a.c": ""})
    run_hipls("port", "--write", "--no-backup", ".", cwd=tmp_path)
    assert len(STAMP.findall((tmp_path / HEADER).read_text())) == len(pieces)
    subprocess.run(
        ["clang-format-19", "-i", f"--style={{BasedOnStyle: {style}}}", tmp_path / HEADER], check=True
    )
    assert check("--only", "outdated-support,edited-support", ".", cwd=tmp_path) == []


@pytest.mark.parametrize("style", ["rewrite", "header"])
def test_the_pieces_of_the_first_release_migrate(style, tmp_path):
    tree = shutil.copytree(ROOT / "tests/compatibility/0.1.0" / style, tmp_path / "tree")
    header = tree / "include" / HEADER
    old = header.read_text()
    assert [code for code, _ in states(tree)] == ["outdated-support"] * old.count("#ifndef HIPLS_SUPPORT_")
    run_hipls("port", "--write", ".", cwd=tree)
    assert states(tree) == [] and STAMP.search(header.read_text())
    run_hipls("undo", cwd=tree)
    assert header.read_text() == old
