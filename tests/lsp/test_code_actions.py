import shutil
import subprocess
import sys

import pytest
from support.cli import port, run_hipls, write_tree
from support.lsp_client import Editor, ResponseError, capabilities
from support.lsp_samples import NEEDS_PERSON, NEEDS_REVIEW, NEEDS_SUPPORT, PLAIN, codes, titled, titles
from support.paths import DARKNET, ROOT

CLIENTS = {
    "resolves": {},
    "takes edits": {"textDocument.codeAction.resolveSupport": None},
    "takes unversioned edits": {
        "textDocument.codeAction.resolveSupport": None,
        "workspace.workspaceEdit": None,
    },
    "takes commands": {"textDocument.codeAction": None},
}


def cuda_names(text):
    return [
        word
        for word in ("cuda_runtime", "cudaMalloc(a", "cudaMalloc(b", "cudaDevice", "cudaFree")
        if word in text
    ]


@pytest.mark.parametrize("client", CLIENTS)
def test_each_action_ports_its_own_part(project, client):
    left_by = {
        "Replace with hipMalloc": ["cudaMalloc(b", "cudaDevice", "cudaFree"],
        "Port every use of cudaMalloc (2 fixes)": ["cudaDevice", "cudaFree"],
        "Port the function reserve (3 fixes)": ["cudaFree"],
        "Port this file to HIP (5 fixes)": [],
    }
    with Editor(project(), can=capabilities(CLIENTS[client])) as editor:
        uri = editor.open(project() / "a.cu", PLAIN)
        for title, left in left_by.items():
            editor.set_text(uri, PLAIN)
            action = titled(editor.actions(uri, "cudaMalloc"), title)
            assert ("edit" in action) == ("edits" in client)
            editor.run(action)
            assert [name for name in cuda_names(editor.texts[uri]) if name != "cuda_runtime"] == left


def test_a_selection_is_ported_without_the_name_that_follows_it(editor, project):
    text = "#include <hip/hip_runtime.h>\ncudaEvent_t a;\ncudaStream_t b;\ncudaError_t c;\n"
    lines = "cudaEvent_t a;\ncudaStream_t b;\n"
    uri = editor.open(project() / "a.cu", text)
    editor.run(titled(editor.actions(uri, lines, select=True), "Port the selection"))
    assert editor.texts[uri] == text.replace("cuda", "hip", 2)
    editor.set_text(uri, text)
    assert editor.command("hipls.portFile", {"uri": uri, "range": editor.range(uri, lines)})["fixed"] == 2
    assert editor.texts[uri] == text.replace("cuda", "hip", 2)


def test_the_safe_fix_is_preferred_and_names_its_diagnostic(editor, project):
    uri = editor.open(project() / "a.cu", PLAIN)
    preferred = next(each for each in editor.actions(uri, "256") if each.get("isPreferred"))
    assert preferred["title"] == "Replace with hipMalloc"
    assert preferred["diagnostics"][0] in editor.diagnostics(uri)


def test_a_fix_that_needs_review_says_so_in_its_title(editor, project):
    uri = editor.open(project() / "a.cu", NEEDS_REVIEW)
    action = editor.actions(uri, "__launch_bounds__")[0]
    assert "(review: " in action["title"] and "isPreferred" not in action


def test_only_is_honoured(editor, project):
    uri = editor.open(project() / "a.cu", PLAIN + "void g() { k<<<1, 64>>>(cudaSuccess); }\n")

    def kinds(*only):
        return {each["kind"] for each in editor.actions(uri, "<<<", list(only))}

    assert kinds() == {"quickfix", "refactor.rewrite", "source.fixAll.hipls"}
    assert kinds("source") == kinds("source.fixAll") == {"source.fixAll.hipls"}
    assert kinds("quickfix", "refactor") == {"quickfix", "refactor.rewrite"}
    assert kinds("source.fix", "source.organizeImports") == set()


def test_a_client_that_lists_every_kind_sees_the_whole_port_once(project):
    with Editor(project(), name="Neovim") as editor:
        listed = titles(editor.actions(editor.open(project() / "a.cu", PLAIN), "cudaFree"))
        assert len(listed) == len(set(listed))


def test_a_launch_is_converted_both_ways(editor, project):
    text = "#include <hip/hip_runtime.h>\nvoid g() { k<<<1, 64>>>(x); }\n"
    uri = editor.open(project() / "a.hip", text)
    editor.run(*editor.actions(uri, "<<<", ["refactor"]))
    editor.run(*editor.actions(uri, "hipLaunchKernelGGL", ["refactor"]))
    assert "k<<<1, 64" in editor.texts[uri]


def test_a_finding_can_be_silenced(editor, project):
    uri = editor.open(project() / "a.cu", NEEDS_PERSON)
    editor.run(titled(editor.actions(uri, "child<<<"), "Silence dynamic-parallelism"))
    assert "dynamic-parallelism" not in codes(editor.diagnostics(uri))


@pytest.mark.parametrize("client", ["resolves", "takes commands"])
@pytest.mark.parametrize("reopens", [False, True])
def test_an_action_for_an_earlier_text_is_refused(project, client, reopens):
    with Editor(project(), can=capabilities(CLIENTS[client])) as editor:
        uri = editor.open(project() / "a.cu", PLAIN)
        action = editor.actions(uri, "cudaMalloc")[0]
        if reopens:  # and so has the same version
            editor.close(uri)
            editor.open(uri, PLAIN.replace("256", "1024"))
        else:
            editor.replace(uri, "256", "1024")
        with pytest.raises(ResponseError) as caught:
            editor.run(action)
        assert caught.value.code == -32801


def test_a_port_of_an_earlier_version_is_refused(editor, project):
    uri = editor.open(project() / "a.cu", PLAIN)
    editor.replace(uri, "256", "1024")
    with pytest.raises(ResponseError) as caught:
        editor.command("hipls.portFile", {"uri": uri, "version": 1})
    assert caught.value.code == -32801


def test_fix_all_stands_alone_and_a_second_pass_changes_nothing(editor, project):
    path = project({"a.cu": NEEDS_SUPPORT + PLAIN}) / "a.cu"
    uri = editor.open(path)
    assert editor.fix_all(uri) == port(path)
    assert editor.actions(uri, only=["source.fixAll"]) == []


@pytest.mark.parametrize("by_command", [True, False])
def test_in_the_header_style_a_port_extends_the_header(editor, project, by_command):
    run_hipls("port", "--write", "--no-backup", "--style", "header", project({"a.cu": PLAIN}))
    header = project() / "hipls_compat.h"
    header.write_bytes(b"\xef\xbb\xbf" + header.read_bytes().replace(b"\n", b"\r\n"))
    path = project({"b.cu": "#include <cuda_runtime.h>\ncudaEvent_t event;\n"}) / "b.cu"
    copy = shutil.copytree(project(), project().with_name("copy"))
    run_hipls("port", "--write", copy / "b.cu")
    uri = editor.open(path)
    editor.command("hipls.portFile", {"uri": uri}) if by_command else editor.fix_all(uri)
    assert editor.texts[uri] == (copy / "b.cu").read_text()
    assert header.read_bytes() == (copy / header.name).read_bytes()
    assert b"cudaEvent_t hipEvent_t" in header.read_bytes()


@pytest.mark.slow
def test_fix_all_equals_the_command_line_on_a_real_project():
    tool = [sys.executable, ROOT / "tests/lsp/compare_with_port.py", DARKNET / "src"]
    done = subprocess.run(tool, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(done.stdout.split(" ported")[0].split()[-1]) >= 10


def test_a_file_of_an_unpacked_release_knows_the_headers_of_the_whole(tmp_path):
    files = {
        "LICENSE": "",
        "include/own.h": "#define cudaFree(x) release(x)\n",
        "src/gpu/a.cu": '#include "own.h"\n' + PLAIN,
    }
    path = write_tree(tmp_path, files) / "src/gpu/a.cu"
    with Editor(tmp_path) as editor:
        ported = editor.fix_all(editor.open(path))
    assert ported == port(path) and "cudaFree(a)" in ported and "hipMalloc" in ported
