"""The check of every message against LSP's published types can fail, and can record any client."""

from support import traffic
from support.lsp_client import Editor
from support.lsp_samples import PLAIN

RANGE = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 1}}
METHODS = {1: "codeAction/resolve", 2: "textDocument/hover", 3: "hipls.undo"}


def published(**diagnostic):
    params = {"uri": "file:///a.cu", "diagnostics": [{"range": RANGE, "message": "m", **diagnostic}]}
    return {"jsonrpc": "2.0", "method": "textDocument/publishDiagnostics", "params": params}


def answer(request_id, result):
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def resolved(**edit):
    return answer(1, {"title": "t", "edit": {"changes": {"file:///a.cu": [{"range": RANGE, **edit}]}}})


def test_planted_wrong_messages_fail_and_their_right_twins_pass():
    right = [published(severity=1), resolved(newText="x"), answer(2, None)]
    wrong = [
        published(severity=9),
        published(tags=[3]),
        published(colour="red"),
        published(range={"start": RANGE["start"]}),
        resolved(new_text="x"),
        answer(2, {"contents": {"kind": "html", "value": ""}}),
        answer(3, {"applied": "yes"}),
        answer(4, None),
        {"jsonrpc": "2.0", "method": "textDocument/noSuch", "params": {}},
        {"jsonrpc": "2.0", "method": "workspace/applyEdit", "params": {"edit": {}}},
        {"jsonrpc": "2.0", "id": 2, "result": None, "error": {"code": 1, "message": ""}},
    ]
    statements = [traffic.statement(message, METHODS) for message in right + wrong]
    assert set(traffic.faults(statements)) == set(statements[len(right) :])


def test_planted_wrong_messages_of_a_client_fail_too():
    def ask(method, **params):
        return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}

    def start(**capabilities):
        return ask("initialize", processId=1, rootUri=None, capabilities=capabilities)

    def port(**argument):
        return ask("workspace/executeCommand", command="hipls.portFile", arguments=[argument])

    right = [port(uri="file:///a.cu"), start(workspace={}, newer=True), answer(1, {"applied": False})]
    wrong = [
        port(url="file:///a.cu"),
        start(workspace={"applyEdit": "yes"}),
        ask("hipls/lookup"),
        answer(1, {"applied": []}),
    ]
    statements = [traffic.client_statement(each, {1: "workspace/applyEdit"}) for each in right + wrong]
    assert set(traffic.faults(statements)) == set(statements[len(right) :])


def test_a_recording_holds_all_that_the_client_got(project, tmp_path):
    traffic.write_recorder(tmp_path / "hipls", tmp_path)
    with Editor(project(), program=tmp_path / "hipls") as editor:
        editor.command("hipls.portFile", {"uri": editor.open(project() / "a.cu", PLAIN)})
    assert traffic.note_recordings(tmp_path) >= len(editor.received) > 4
