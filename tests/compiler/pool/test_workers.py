"""Workers that die, hang or grow too many."""

import errno
import os
import signal
import time

import pytest
from support.compiler import (
    KERNEL,
    compiler_diagnostics,
    compiling_editor,
    parse_state,
    resident_bytes,
    workers_of,
)
from support.lsp_client import TIMEOUT, ResponseError

TEXT = KERNEL + '#include "gate.h"\nint answer = 42;\nvoid f() { cudaFree(&answer); wrong(); }\n'


def wait_for_reader(fifo):
    """Returns the pipe's writing end once a worker is parsing, and has come to the #include of it."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            return os.open(fifo, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            assert error.errno == errno.ENXIO and time.monotonic() < deadline
            time.sleep(0.01)


def open_gate(fifo):
    plain = fifo.with_suffix(".new")
    plain.write_text("")
    plain.replace(fifo)


@pytest.mark.parametrize(
    "blow", [signal.SIGKILL, signal.SIGSEGV, signal.SIGABRT, signal.SIGSTOP], ids=lambda blow: blow.name
)
def test_every_request_is_answered_and_semantics_come_back(blow, tmp_path):
    gate = tmp_path / "gate.h"
    os.mkfifo(gate)
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cu", TEXT)
        writer = wait_for_reader(gate)
        (worker,) = workers_of(editor.process.pid)
        place = editor.at(uri, "answer);")
        waiting = [
            editor.send_request(f"textDocument/{name}", place)
            for name in ("hover", "definition", "completion")
        ]
        assert "hipFree" in editor.hover(uri, "cudaFree"), "the first tier does not wait"
        open_gate(gate)
        os.kill(worker, blow)
        assert editor.actions(uri, "cudaFree")

        hover, definition, completion = map(editor.result_of, waiting)
        assert "int answer" in hover["contents"]["value"] and definition[0]["range"] == editor.range(
            uri, "answer"
        )
        assert "answer" in [item["label"] for item in completion["items"]]
        assert [each["range"] for each in compiler_diagnostics(editor, uri)] == [editor.range(uri, "wrong")]
        assert worker not in workers_of(editor.process.pid)
        os.close(writer)

        os.kill(workers_of(editor.process.pid)[0], signal.SIGKILL)
        editor.replace(uri, "wrong();", "")
        assert parse_state(editor, uri) == "clean"
        assert ["restarted" in each["message"] for each in editor.params_of("window/showMessage")] == [True]


def test_waiting_requests_end_on_cancel_close_and_shutdown(tmp_path):
    os.mkfifo(tmp_path / "gate.h")
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cu", TEXT)
        writer = wait_for_reader(tmp_path / "gate.h")
        (worker,) = workers_of(editor.process.pid)
        cancelled, abandoned = (
            editor.send_request("textDocument/hover", editor.at(uri, "answer")) for _ in range(2)
        )
        closed = editor.send_request("hipls/parse", {"textDocument": {"uri": uri}})
        editor.hover(uri, "cudaFree")
        editor.notify("$/cancelRequest", {"id": cancelled})
        editor.notify("workspace/didChangeConfiguration", {"settings": {"hipls": {"renames": "hint"}}})
        editor.close(uri)
        for request in (cancelled, closed):
            with pytest.raises(ResponseError):
                editor.result_of(request)
    with pytest.raises(ResponseError):
        editor.result_of(abandoned)
    assert not resident_bytes(worker)
    os.close(writer)


@pytest.mark.slow
def test_least_recently_used_units_are_evicted(tmp_path):
    budget = 600
    with compiling_editor(tmp_path, options={"memoryBudget": budget}) as editor:
        uris, first_workers = [], []
        for number in range(10):
            uris.append(editor.open(tmp_path / f"{number}.cu", KERNEL + "int x = wrong;\n"))
            assert parse_state(editor, uris[-1]) == "errors"
            workers = workers_of(editor.process.pid)
            first_workers += [worker for worker in workers if worker not in first_workers]
            assert sum(map(resident_bytes, workers)) <= budget << 20
        assert 1 < len(workers) < 10 and sorted(workers) == sorted(first_workers[-len(workers) :])
        assert compiler_diagnostics(editor, uris[0]), "findings outlast the unit"
        assert "int x" in editor.hover(uris[0], "x =")


def test_a_unit_outlasts_its_buffer(tmp_path):
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cu", KERNEL + "int x = wrong;\n")
        before = compiler_diagnostics(editor, uri)
        (worker,) = workers_of(editor.process.pid)
        os.kill(worker, signal.SIGSTOP)
        editor.close(uri)
        editor.open(tmp_path / "a.cu", KERNEL + "int x = wrong;\n")
        assert compiler_diagnostics(editor, uri) == before != []
        assert workers_of(editor.process.pid) == [worker], "the answer needed no parse"
