"""Long work leaves the server's loop free. scripts/test also runs this under ThreadSanitizer."""

import fcntl
import os
from contextlib import contextmanager

import pytest
from support.cli import write_tree
from support.compiler import compiling_editor
from support.lsp_client import EVERY_CAPABILITY, Peer, ResponseError, capabilities, frame
from support.lsp_samples import PLAIN, codes, files_in

FILES = {
    ".hipls.json": "{}",
    "a.cu": '#include "own.cuh"\n' + PLAIN + "int twice = own(2);\n",
    "own.cuh": "int own(cudaStream_t) { return 0; }\n",
    "closed.cu": PLAIN,
    "first/open.cu": PLAIN,
    "first/closed.cu": PLAIN,
}
PORT = {"command": "hipls.portWorkspace", "arguments": []}
REPORT = {"command": "hipls.report", "arguments": []}


@pytest.fixture
def folder(tmp_path):
    return write_tree(tmp_path / "project", FILES)


@pytest.fixture
def editor(folder, tmp_path):
    env = {"UV_THREADPOOL_SIZE": "1", "XDG_CACHE_HOME": str(tmp_path), "HIPLS_CLANG": str(tmp_path / "none")}
    can = capabilities({"experimental.hiplsWriteClosedFiles": True})
    with compiling_editor(folder, env=env, can=can) as started:
        yield started


@contextmanager
def other_thread_held(editor, folder):
    """The server's one other thread is to write a port, and waits for the lock on the project."""
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        editor.open(folder / "first/open.cu")
        port = execute(editor, {**PORT, "arguments": [{"uri": (folder / "first").as_uri()}]})
        editor.wait_until(lambda: editor.params_of("workspace/applyEdit"))
        yield
    finally:
        os.close(lock)
    assert editor.result_of(port)["applied"]


def execute(editor, command):
    return editor.send_request("workspace/executeCommand", command)


def is_answered(editor, request_id):
    return any("method" not in each and each["id"] == request_id for each in editor.received)


def progress(editor, token):
    return [each["value"]["kind"] for each in editor.params_of("$/progress") if each["token"] == token]


def test_typing_and_hovers_wait_for_no_port_report_or_preview(editor, folder):
    with other_thread_held(editor, folder):
        uri = editor.open(folder / "a.cu")
        waiting = [
            execute(editor, REPORT),
            editor.send_request("hipls/parse", {"textDocument": {"uri": uri}}),
            editor.send_request("textDocument/definition", editor.at(uri, "own(2)")),
        ]
        editor.replace(uri, "int twice", "cudaDeviceProp\ntwice")
        assert any("hipDeviceProp_t" in each["message"] for each in editor.diagnostics(uri))
        assert "hipFree" in editor.hover(uri, "cudaFree")
        assert not any(is_answered(editor, each) for each in waiting)
        with pytest.raises(ResponseError, match="still writing"):
            editor.command("hipls.undo")
    report, parse, (definition,) = map(editor.result_of, waiting)
    assert os.path.exists(report["path"]) and parse["version"] == 2
    assert definition["uri"] == (folder / "own.cuh").as_uri()


@pytest.mark.parametrize("by_button", [True, False])
def test_a_slow_command_shows_progress_and_can_be_cancelled(editor, folder, tmp_path, by_button):
    def tokens():
        shown = editor.params_of("$/progress")
        return [each["token"] for each in shown if "report" in each["value"].get("title", "")]

    with other_thread_held(editor, folder):
        request = execute(editor, REPORT if by_button else {**REPORT, "workDoneToken": 7})
        (token,) = editor.wait_until(tokens)
        if by_button:
            editor.notify("window/workDoneProgress/cancel", {"token": token})
        else:
            editor.notify("$/cancelRequest", {"id": request})
        with pytest.raises(ResponseError) as caught:
            editor.result_of(request)
        assert caught.value.code == -32800 and (token == 7) != by_button
        assert progress(editor, token) == ["begin", "end"]
    editor.command("hipls.portWorkspace", {"verify": False})  # it takes the thread after the report has
    assert not list(tmp_path.glob("hipls/report-*"))


def test_a_port_takes_in_what_is_typed_while_it_runs(editor, folder):
    uri = editor.open(folder / "a.cu")
    request, data = editor.request_frame("workspace/executeCommand", PORT)
    editor.versions[uri] += 1
    change = {
        "textDocument": {"uri": uri, "version": editor.versions[uri]},
        "contentChanges": [editor.splice(uri, 0, 0, "cudaEvent_t late;\n")],
    }
    editor.write(data + frame({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": change}))
    assert editor.result_of(request)["applied"]
    assert "hipEvent_t late;" in editor.texts[uri] and "cuda-api" not in codes(editor.diagnostics(uri))


def test_shutdown_ends_a_port_that_is_being_planned(folder):
    original = files_in(folder)
    with Peer() as editor:
        editor.request("initialize", {"rootUri": folder.as_uri(), "capabilities": EVERY_CAPABILITY})
        port, data = editor.request_frame("workspace/executeCommand", PORT)
        editor.write(data + editor.request_frame("shutdown")[1])
        with pytest.raises(ResponseError, match="shutting down"):
            editor.result_of(port)
        editor.notify("exit")
        assert editor.wait_for_exit() == 0
    assert files_in(folder) == original


def test_headers_are_ported_beside_edits_and_new_settings(editor, folder):
    uri, header = editor.open(folder / "a.cu"), editor.open(folder / "own.cuh")
    for number in range(30):
        asked = editor.send_request("textDocument/definition", editor.at(uri, "own(2)"))
        line = editor.position(header, "own(")["line"]
        editor.replace(header, "int own", "\nint own")
        if number % 10 == 9:
            section = {"hipls": {"defines": [f"N={number}"]}}
            editor.notify("workspace/didChangeConfiguration", {"settings": section})
        (definition,) = editor.result_of(asked)
        assert definition["range"]["start"]["line"] in (line, line + 1)
