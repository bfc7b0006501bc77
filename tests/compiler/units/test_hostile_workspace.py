"""Nothing in a workspace can hang the server. tests/cli/test_hostile.py has the command line's side."""

import contextlib
import json
import os

import pytest
from support.cli import write_tree
from support.compiler import compiler_diagnostics, compiling_editor
from support.lsp_client import ResponseError

TEXT = '#include "own.h"\nvoid release(void *p) { cudaFree(p); }\n'
SETTINGS = {"mappings": ["table.tsv"], "memoryBudget": 256, "timeLimit": 2}


def make_endless(path, kind):
    path.unlink(missing_ok=True)
    if kind == "pipe":
        os.mkfifo(path)
    else:
        path.symlink_to("/dev/zero")


@pytest.mark.parametrize("kind", ["pipe", "device"])
@pytest.mark.parametrize(
    "names",
    [
        [".hipls.json", "compile_commands.json", "compile_flags.txt", ".gitignore", "Makefile", "b.cu"],
        ["table.tsv", "flags.rsp", "hipls_compat.h", "hipls_support.h", "CMakeLists.txt", "own.h"],
    ],
    ids=["found by name", "named by others"],
)
def test_endless_files_leave_the_server_answering(names, kind, tmp_path, monkeypatch):
    monkeypatch.setenv("HIPLS_CLANG", str(tmp_path / "missing"))
    database = [{"directory": ".", "file": "a.cu", "command": "nvcc @flags.rsp a.cu"}]
    files = {".git": "", "a.cu": TEXT, ".hipls.json": json.dumps(SETTINGS)}
    write_tree(tmp_path, {**files, "compile_commands.json": json.dumps(database)})
    for name in names:
        make_endless(tmp_path / name, kind)
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cu")
        editor.request("hipls/parse", {"textDocument": {"uri": uri}})
        editor.request("hipls/summary", {})
        with contextlib.suppress(ResponseError):  # a refusal is an answer too
            editor.command("hipls.portWorkspace")
        assert "hipFree" in editor.hover(uri, "Free")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["pipe", "device"])
def test_a_parse_of_an_endless_header_is_given_up(kind, tmp_path):
    write_tree(tmp_path, {".git": "", "a.cpp": TEXT, "table.tsv": "", ".hipls.json": json.dumps(SETTINGS)})
    make_endless(tmp_path / "own.h", kind)
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cpp", language="cpp")
        assert "hipFree" in editor.hover(uri, "cudaFree")
        # Some releases of Clang take a device for an empty file.
        codes = [each["code"] for each in compiler_diagnostics(editor, uri)]
        assert codes == ["parse-limit"] or (kind == "device" and codes == [])
