"""Starting, stopping, the transports, and what the server makes of bad messages."""

import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.cli import run_hipls
from support.lsp_client import TIMEOUT, Editor, Peer, ResponseError, frame, read_message
from support.lsp_samples import PLAIN, codes
from support.paths import HIPLS

INITIALIZE = {"processId": None, "rootUri": None, "capabilities": {}}


def error_code(peer, method, params=None):
    with pytest.raises(ResponseError) as caught:
        peer.request(method, params)
    return caught.value.code


def call(method, params=None, **more):
    return frame({"jsonrpc": "2.0", "method": method, "params": params, **more})


def test_requests_are_refused_outside_their_phase():
    with Peer() as peer:
        assert error_code(peer, "textDocument/hover", {}) == -32002
        peer.notify("textDocument/didOpen", {"textDocument": {"uri": "file:///a.cu", "text": PLAIN}})
        assert error_code(peer, "initialize", 5) == -32602
        assert peer.request("initialize", INITIALIZE)["serverInfo"]["name"] == "hipls"
        assert error_code(peer, "initialize", INITIALIZE) == -32600
        assert error_code(peer, "no/such") == error_code(peer, "$/noSuch") == -32601
        assert error_code(peer, "textDocument/didOpen") == -32601
        assert peer.request("shutdown") is None
        assert error_code(peer, "hipls/rules") == -32600
        peer.notify("exit")
        assert peer.wait_for_exit() == 0
        assert peer.params_of("textDocument/publishDiagnostics") == []


@pytest.mark.parametrize(
    ("messages", "status"),
    [
        ([], 1),
        ([call("exit")], 1),
        ([call("shutdown", id=2)], 0),
        ([call("shutdown", id=2), call("exit")], 0),
    ],
)
def test_the_exit_status_tells_whether_shutdown_came_first(messages, status):
    run_hipls("--stdio", stdin=call("initialize", INITIALIZE, id=1) + b"".join(messages), status=status)


def test_a_session_can_be_read_from_a_file_and_written_to_one(tmp_path):
    item = {"uri": (tmp_path / "a.cu").as_uri(), "languageId": "cuda", "version": 1, "text": PLAIN}
    session = [call("initialize", INITIALIZE, id="one"), call("textDocument/didOpen", {"textDocument": item})]
    (tmp_path / "in").write_bytes(b"".join([*session, call("shutdown", id=2), call("exit")]))
    with open(tmp_path / "in") as source, open(tmp_path / "out", "w+b") as sink:
        subprocess.run([HIPLS], stdin=source, stdout=sink, check=True, timeout=TIMEOUT)
        sink.seek(0)
        first, published, last = iter(lambda: read_message(sink), None)
    assert (first["id"], last["id"]) == ("one", 2)
    assert "cuda-api" in codes(published["params"]["diagnostics"])


def test_it_connects_to_the_clients_pipe():
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/pipe")
        listener.listen()
        listener.settimeout(TIMEOUT)
        with Peer([f"--pipe={folder}/pipe"]) as peer, listener.accept()[0] as line:
            line.sendall(call("initialize", INITIALIZE, id=1) + call("shutdown", id=2) + call("exit"))
            assert read_message(line.makefile("rb"))["result"]["capabilities"]["hoverProvider"]
            assert peer.wait_for_exit() == 0
        assert b"no such file" in run_hipls("--pipe", f"{folder}/gone", status=2).stderr
        assert b"too long" in run_hipls("--pipe", f"{folder}/{'x' * 120}", status=2).stderr


@pytest.mark.parametrize("flags", ["--socket={}", "--socket {}", "--socket --port={}", "--port {} --socket"])
def test_it_connects_to_the_clients_port(flags):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(TIMEOUT)
        with Peer(flags.format(listener.getsockname()[1]).split()) as peer, listener.accept()[0] as line:
            line.sendall(call("initialize", INITIALIZE, id=1) + call("shutdown", id=2) + call("exit"))
            assert read_message(line.makefile("rb"))["result"]["capabilities"]["hoverProvider"]
            assert peer.wait_for_exit() == 0


def test_a_port_must_be_one_number_at_which_the_client_listens():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        port = unheard.getsockname()[1]
        assert b"connection refused" in run_hipls(f"--socket={port}", status=2).stderr
        for flags in ("--socket", "--port=0", "--port=65536", f"--socket=127.0.0.1:{port}"):
            assert b"from 1 to 65535" in run_hipls(flags, status=2).stderr
        assert b"only one of" in run_hipls(f"--port={port}", "--stdio", status=2).stderr
        assert b"not --socket" in run_hipls(f"--port={port}", "--shared", status=2).stderr


@pytest.mark.parametrize("by_flag", [True, False])
def test_it_exits_when_the_editor_dies(by_flag):
    parent = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    with parent, Peer([f"--clientProcessId={parent.pid}"] if by_flag else []) as peer:
        peer.request("initialize", {**INITIALIZE, "processId": None if by_flag else parent.pid})
        parent.communicate()
        assert peer.wait_for_exit() == 1


def test_messages_may_arrive_a_byte_at_a_time(editor):
    request_id, data = editor.request_frame("hipls/lookup", {"name": "cudaMalloc"}, request_id="é")
    for byte in data:
        editor.write(bytes([byte]))
    assert editor.result_of(request_id)["found"]


@pytest.mark.parametrize("charset", ["utf-8", "utf8", '"UTF-8"'])
def test_a_message_may_name_its_charset(editor, charset):
    request_id, data = editor.request_frame("hipls/rules")
    editor.write(f"Content-Type: application/vscode-jsonrpc; charset={charset}\r\n".encode() + data)
    assert editor.result_of(request_id)


def test_it_registers_once_and_takes_an_answer_with_no_result():
    can = {"workspace": {"didChangeConfiguration": {"dynamicRegistration": True}}}
    with Peer() as peer:
        peer.request("initialize", {**INITIALIZE, "capabilities": can})
        peer.notify("initialized", {})
        peer.notify("initialized", {})
        peer.request("hipls/rules")
        (registration,) = [each for each in peer.received if "method" in each]
        peer.write(frame({"jsonrpc": "2.0", "id": registration["id"]}))
        peer.request("hipls/rules")
        assert [each["error"]["code"] for each in peer.received if "error" in each] == []


def framed(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


BAD_BYTES = {
    "broken JSON": (framed(b'{"jsonrpc": "2.0", "id": 1, '), -32700),
    "deep JSON": (framed(b"[" * 100000), -32700),
    "too many values": (framed(b"[" + b"0," * 1_000_000 + b"0]"), -32700),
    "no length": (b"Content-Type: x\r\n\r\n{}", -32700),
    "a negative length": (b"Content-Length: -5\r\n\r\n{}", -32700),
    "a huge length": (b"Content-Length: 99999999999999999999999\r\n\r\n{}", -32700),
    "a length over the limit": (b"Content-Length: 268435457\r\n\r\n{}", -32700),
    "too long a length": (b"Content-Length: 500\r\n\r\n{}", -32700),
    "another charset": (b"Content-Type: a/b; charset=utf-16\r\n" + call("shutdown", id="x"), -32700),
    "noise": (b"\x00\xff hello\n", -32700),
    "a batch": (framed(b"[]"), -32600),
    "no method": (framed(b'{"jsonrpc": "2.0", "id": "x"}'), -32600),
    "a bad id": (framed(b'{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}'), -32600),
}


@pytest.mark.parametrize("name", BAD_BYTES)
def test_it_names_a_bad_message_and_lives_on(editor, name):
    data, code = BAD_BYTES[name]
    editor.write(data)
    assert editor.request("hipls/rules")
    assert [each["error"]["code"] for each in editor.received if "error" in each][:1] == [code]


def test_wrong_parameters_are_refused(editor, project):
    uri = editor.open(project() / "a.cu", PLAIN)
    document, origin = {"uri": uri}, {"line": 0, "character": 0}
    for method in ("hover", "codeAction", "inlayHint", "codeLens"):
        for params in (None, [], 7, {"textDocument": 1}, {"textDocument": {"uri": "untitled:closed"}}):
            assert error_code(editor, f"textDocument/{method}", params) == -32602
    for position in (None, {"line": -1, "character": 0}, {"line": "1", "character": 0}):
        params = {"textDocument": document, "position": position}
        assert error_code(editor, "textDocument/hover", params) == -32602
    assert (
        error_code(editor, "textDocument/codeAction", {"textDocument": document, "range": origin}) == -32602
    )
    assert error_code(editor, "codeAction/resolve", {"title": "x"}) == -32602
    for arguments in ([3], [{"uri": uri, "fixes": "some"}], []):
        params = {"command": "hipls.portFile", "arguments": arguments}
        assert error_code(editor, "workspace/executeCommand", params) == -32602
    assert error_code(editor, "workspace/executeCommand", {"command": "rm"}) == -32602
    far = {"textDocument": document, "position": {"line": 2**40, "character": 2**40}}
    assert editor.request("textDocument/hover", far) is None


def test_a_cancelled_request_is_answered_once(editor):
    request_id, data = editor.request_frame("hipls/summary")
    editor.write(data + call("$/cancelRequest", {"id": request_id}) + call("$/cancelRequest", {"id": 99}))
    with pytest.raises(ResponseError) as caught:
        editor.result_of(request_id)
    editor.request("hipls/summary")
    assert caught.value.code == -32800
    assert sum("method" not in each and each["id"] == request_id for each in editor.received) == 1


def test_a_client_that_stops_reading_gets_the_last_version_and_not_each(tmp_path):
    document = {"uri": (tmp_path / "a.cu").as_uri(), "version": 0}
    can = {"textDocument": {"publishDiagnostics": {"versionSupport": True}}}
    text = "void f() {\n" + "cudaFree(0);\n" * 3000 + "}\n"
    with subprocess.Popen([HIPLS], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as server:
        server.stdin.write(call("initialize", {**INITIALIZE, "capabilities": can}, id=1))
        server.stdin.write(call("textDocument/didOpen", {"textDocument": {**document, "text": text}}))
        for version in range(1, 201):  # each is too large to be read along with many others
            change = {"textDocument": {**document, "version": version}, "contentChanges": [{"text": text}]}
            server.stdin.write(call("textDocument/didChange", change))
        versions = []
        with open(server.stdout.fileno(), "rb", closefd=False) as output:
            while 200 not in versions:
                versions.append(read_message(output).get("params", {}).get("version"))
        server.stdin.close()
    assert len(versions) < 20


def test_it_sends_a_bare_client_nothing_that_it_did_not_declare(project):
    files = {f"{number}.cu": PLAIN for number in range(80)}
    with Editor(project(files), can={}) as editor:
        uri = editor.open(project() / "0.cu")
        editor.notify("workspace/didChangeConfiguration", {"settings": {"hipls": {"renames": "hint"}}})
        editor.request("hipls/summary")
        assert "positionEncoding" not in editor.offered
        need_no_capability = {None, "textDocument/publishDiagnostics", "window/showMessage"}
        assert {each.get("method") for each in editor.received} <= need_no_capability
        assert "version" not in editor.published[uri]
        assert all(isinstance(action["command"], str) for action in editor.actions(uri, "cudaMalloc"))
        hover = editor.request("textDocument/hover", editor.at(uri, "cudaMalloc"))["contents"]
        assert hover["kind"] == "plaintext" and "`" not in hover["value"]
        with pytest.raises(ResponseError, match="takes no edits"):
            editor.command("hipls.portFile", {"uri": uri})


def test_what_is_over_a_limit_is_refused_in_little_memory(editor, project):
    def peak_megabytes():
        status = Path(f"/proc/{editor.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) >> 10

    before = peak_megabytes()
    editor.write(framed(b"[" + b"{}," * 8_000_000 + b"0]"))  # jansson would need gigabytes
    editor.request("hipls/rules")
    assert "over the limit" in next(each["error"]["message"] for each in editor.received if "error" in each)
    assert peak_megabytes() - before < 400

    (refusal,) = editor.diagnostics(editor.open(project() / "huge.cu", PLAIN + " " * (64 << 20)))
    assert "64 MiB" in refusal["message"]
