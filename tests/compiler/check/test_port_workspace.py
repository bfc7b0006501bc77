"""The editor's port of a workspace is checked and repaired like that of the command line."""

import shutil

import pytest
from support.cli import WITH_ROCM, run_hipls, write_tree
from support.compiler import KERNEL, compiler_diagnostics, compiling_editor, workers_of
from support.lsp_client import ResponseError
from support.lsp_samples import files_in, titled

HEADER = "#pragma once\ninline int *ints(void *p) { return p; }\n"
FILES = {".hipls.json": '{"arch": ["gfx90a"]}', "ints.h": HEADER, "a.cu": '#include "ints.h"\n' + KERNEL}


def test_it_gives_the_bytes_of_the_command_line_for_unsaved_text_too(tmp_path):
    unsaved = HEADER + "inline char *chars(void *p) { return p; }\n"
    folder = write_tree(tmp_path / "editor", FILES)
    copy = write_tree(shutil.copytree(folder, tmp_path / "copy"), {"ints.h": unsaved})
    run_hipls("port", "--write", "--no-backup", *WITH_ROCM, copy)
    with compiling_editor(folder, options={"preview": False}) as editor:
        uri = editor.open(folder / "ints.h", unsaved)
        result = editor.command("hipls.portWorkspace")
        editor.save(uri)
    assert files_in(folder) == files_in(copy) and b"(char *)p" in files_in(folder)["ints.h"]
    assert "1 of 1 translation unit compiles for ROCm 7.2 on gfx90a" in result["message"]


def test_an_error_is_counted_once_as_left(tmp_path):
    with compiling_editor(write_tree(tmp_path, FILES | {"b.cu": KERNEL + "int n = unknown;\n"})) as editor:
        assert compiler_diagnostics(editor, editor.open(tmp_path / "b.cu"))
        result = editor.command("hipls.portWorkspace")
    assert result["left"] == 1 and "1 of 2 translation units compile" in result["message"]


@pytest.mark.parametrize("rocm, argument", [(True, {"verify": False}), (False, {})])
def test_a_port_that_was_not_compiled_says_so(rocm, argument, tmp_path):
    with compiling_editor(write_tree(tmp_path, FILES), rocm=rocm) as editor:
        assert "Nothing was compiled." in editor.command("hipls.portWorkspace", argument)["message"]
    assert (tmp_path / "ints.h").read_text() == HEADER


def test_a_repair_is_a_quick_fix_on_the_cuda_line(tmp_path):
    text = KERNEL + "void *get(cudaStream_t);\nint *f() { return get(cudaStreamPerThread); }\n"
    with compiling_editor(write_tree(tmp_path, FILES | {"b.cu": text})) as editor:
        uri = editor.open(tmp_path / "b.cu")
        assert compiler_diagnostics(editor, uri)
        editor.run(titled(editor.actions(uri, "get(cudaStreamPer"), "Cast to"))
        assert editor.texts[uri] == text.replace("return get", "return (int *)get")


def test_many_checks_at_once_can_be_cancelled_and_change_nothing(tmp_path):
    folder = write_tree(tmp_path / "project", FILES | {f"{n}.cu": KERNEL for n in range(40)})
    before = files_in(folder)
    cold = {"XDG_CACHE_HOME": str(tmp_path / "cold")}
    with compiling_editor(folder, options={"preview": False}, env=cold) as editor:
        command = {"command": "hipls.portWorkspace", "arguments": []}
        requests = [editor.send_request("workspace/executeCommand", command) for _ in range(5)]
        while not workers_of(editor.process.pid):
            editor.request("hipls/status")
        for request in requests:
            editor.notify("$/cancelRequest", {"id": request})
        for request in requests:
            with pytest.raises(ResponseError) as cancelled:
                editor.result_of(request)
            assert cancelled.value.code == -32800
    assert files_in(folder) == before
