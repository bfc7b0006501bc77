"""An editor without a screen: it talks LSP to the real server, and keeps buffers as an editor would.

    with Editor(folder) as editor:
        uri = editor.open(folder / "a.cu")
        editor.diagnostics(uri)

Leaving the block shuts the server down, and fails unless it exits cleanly.
"""

import contextlib
import copy
import json
import os
import queue
import re
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

from support.paths import HIPLS
from support.traffic import note_server_message

TIMEOUT = int(os.environ.get("HIPLS_TEST_TIMEOUT", "120"))
UNDER_PYTEST = "pytest" in sys.modules  # a tool that runs by itself checks no types
LINE_END = re.compile(r"\r\n|\r|\n")
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}

EVERY_CAPABILITY = {
    "general": {"positionEncodings": ["utf-16"]},
    "window": {"workDoneProgress": True, "showDocument": {"support": True}},
    "workspace": {
        "applyEdit": True,
        "configuration": True,
        "workspaceFolders": True,
        "didChangeConfiguration": {"dynamicRegistration": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "inlayHint": {"refreshSupport": True},
        "codeLens": {"refreshSupport": True},
        "diagnostics": {"refreshSupport": True},
        "workspaceEdit": {
            "documentChanges": True,
            "resourceOperations": ["create", "rename", "delete"],
            "changeAnnotationSupport": {},
        },
    },
    "textDocument": {
        "publishDiagnostics": {
            "versionSupport": True,
            "relatedInformation": True,
            "tagSupport": {"valueSet": [1, 2]},
        },
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]}},
            "isPreferredSupport": True,
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
    "experimental": {"hiplsStatus": True},
}


def capabilities(changes):
    """EVERY_CAPABILITY with {"dotted.path": value} changes; None removes one."""
    result = copy.deepcopy(EVERY_CAPABILITY)
    for path, value in changes.items():
        *parents, last = path.split(".")
        node = result
        for name in parents:
            node = node.setdefault(name, {})
        if value is None:
            node.pop(last, None)
        else:
            node[last] = value
    return result


def frame(message):
    body = json.dumps(message, ensure_ascii=False).encode(errors="surrogateescape")
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def read_message(stream):
    """The next message, or None at the end. Anything but well-formed LSP raises."""
    header = stream.readline()
    if not header:
        return None
    length = re.fullmatch(rb"Content-Length: (\d+)\r\n", header)
    if not length or stream.readline() != b"\r\n":
        raise ValueError(f"not an LSP header: {header!r}")
    return json.loads(stream.read(int(length[1])).decode(errors="surrogateescape"))


def path_of(uri):
    return Path(unquote(urlparse(uri).path))


def read_text(path):
    return Path(path).read_bytes().decode(errors="surrogateescape")


def _width(text, encoding):
    if text.isascii():
        return len(text)
    codec, size = CODECS[encoding]
    return len(text.encode(codec, "surrogateescape" if size == 1 else "surrogatepass")) // size


def position_at(text, index, encoding="utf-16"):
    ends = [end.end() for end in LINE_END.finditer(text, 0, index)]
    return {"line": len(ends), "character": _width(text[ends[-1] if ends else 0 : index], encoding)}


def apply_edits(text, edits, encoding="utf-16"):
    """Fails on an edit that overlaps another, splits a character or lies outside its line."""
    starts = [0] + [end.end() for end in LINE_END.finditer(text)]

    def index_of(position):
        index, width = starts[position["line"]], 0
        while width < position["character"]:
            assert text[index] not in "\r\n", position
            width += _width(text[index], encoding)
            index += 1
        assert width == position["character"], position
        return index

    spans = [(index_of(e["range"]["start"]), index_of(e["range"]["end"]), e["newText"]) for e in edits]
    parts, done = [], 0
    for start, end, new_text in sorted(spans, key=lambda span: span[0]):
        assert done <= start <= end
        parts += [text[done:start], new_text]
        done = end
    return "".join(parts) + text[done:]


class ResponseError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Peer:
    """JSON-RPC with a server process. `received` holds every message that has been read."""

    def __init__(self, arguments=(), env=None, cwd=None, program=HIPLS):
        self.process = subprocess.Popen(
            [program, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **(env or {})},
            cwd=cwd,
        )
        self.received = []
        self._methods = {}
        self._inbox = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        try:
            while (message := read_message(self.process.stdout)) is not None:
                self._inbox.put(message)
            self._inbox.put(EOFError("the server has gone"))
        except ValueError as error:
            self._inbox.put(error)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def notify(self, method, params=None):
        self.write(frame({"jsonrpc": "2.0", "method": method, "params": params}))

    def request_frame(self, method, params=None, request_id=None):
        """The id and bytes of a request, for a caller that writes them itself."""
        request_id = len(self._methods) + 1 if request_id is None else request_id
        self._methods[request_id] = params["command"] if self._is_command(method, params) else method
        return request_id, frame({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})

    @staticmethod
    def _is_command(method, params):
        return method == "workspace/executeCommand" and isinstance(params, dict) and "command" in params

    def send_request(self, method, params=None, request_id=None):
        request_id, data = self.request_frame(method, params, request_id)
        self.write(data)
        return request_id

    def handle(self, message):
        """Called for each request and notification of the server's."""

    def receive(self):
        message = self._inbox.get(timeout=TIMEOUT)
        if isinstance(message, Exception):
            raise message
        self.received.append(message)
        if UNDER_PYTEST:
            note_server_message(message, self._methods)
        if "method" in message:
            self.handle(message)
        return message

    def wait_until(self, condition):
        """Reads messages until `condition()` is true, and returns its value."""
        while not (value := condition()):
            self.receive()
        return value

    def result_of(self, request_id):
        def is_answer(message):
            return "method" not in message and message["id"] == request_id

        message = next(filter(is_answer, reversed(self.received[-1000:])), None)
        while message is None or not is_answer(message):
            message = self.receive()
        if "error" in message:
            raise ResponseError(message["error"])
        return message["result"]

    def request(self, method, params=None):
        return self.result_of(self.send_request(method, params))

    def params_of(self, method):
        """Of each such request or notification so far."""
        return [message.get("params") for message in self.received if message.get("method") == method]

    def wait_for_exit(self):
        status = self.process.wait(TIMEOUT)
        self._reader.join()
        return status

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.wait_for_exit()
        self.process.stdout.close()
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()


class Editor(Peer):
    """An initialized client. It applies the server's edits to its buffers, and to closed files on disk."""

    def __init__(self, root=None, *, can=None, options=None, settings=None, name="tests", **process):
        super().__init__(**process)
        self.settings = settings
        self.accepts_edits = self.confirms = True
        self.texts, self.versions, self.published = {}, {}, {}
        self.status = None
        self.offered = self.request(
            "initialize",
            {
                "processId": None,
                "clientInfo": {"name": name},
                "rootUri": Path(root).as_uri() if root else None,
                "capabilities": EVERY_CAPABILITY if can is None else can,
                "initializationOptions": options,
            },
        )["capabilities"]
        self.encoding = self.offered.get("positionEncoding", "utf-16")
        self.notify("initialized", {})

    def __exit__(self, kind, *_):
        try:
            if kind is None:
                assert self.request("shutdown") is None
                self.notify("exit")
                assert self.wait_for_exit() == 0
        finally:
            super().__exit__()

    def handle(self, message):
        method, params, result = message["method"], message.get("params"), None
        if method == "textDocument/publishDiagnostics":
            self.published[params["uri"]] = params
        elif method == "hipls/status":
            self.status = params
        elif method == "workspace/configuration":
            result = [self.settings]
        elif method == "window/showDocument":
            result = {"success": True}
        elif method == "workspace/applyEdit":
            result = {"applied": self.accepts_edits}
            if self.accepts_edits:
                self.apply(params["edit"])
        if "id" in message:
            self.write(frame({"jsonrpc": "2.0", "id": message["id"], "result": result}))

    def open(self, file, text=None, language="cuda"):
        """`file` is a path or a URI. Returns the URI."""
        uri = file if isinstance(file, str) else file.as_uri()
        self.texts[uri] = read_text(file) if text is None else text
        self.versions[uri] = 1
        self.published.pop(uri, None)
        item = {"uri": uri, "languageId": language, "version": 1, "text": self.texts[uri]}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return uri

    def close(self, uri):
        del self.texts[uri], self.versions[uri]
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def save(self, uri):
        path_of(uri).write_bytes(self.texts[uri].encode(errors="surrogateescape"))
        self.notify("textDocument/didSave", {"textDocument": {"uri": uri}})

    def send_changes(self, uri, changes):
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def set_text(self, uri, text):
        self.texts[uri] = text
        self.send_changes(uri, [{"text": text}])

    def splice(self, uri, start, end, new_text):
        """Changes the buffer between two indexes, and returns the change for send_changes()."""
        text = self.texts[uri]
        self.texts[uri] = text[:start] + new_text + text[end:]
        place = {
            "start": position_at(text, start, self.encoding),
            "end": position_at(text, end, self.encoding),
        }
        return {"range": place, "text": new_text}

    def replace(self, uri, old, new):
        """Types `new` over the first `old`."""
        start = self.texts[uri].index(old)
        self.send_changes(uri, [self.splice(uri, start, start + len(old), new)])

    def position(self, uri, needle):
        return position_at(self.texts[uri], self.texts[uri].index(needle), self.encoding)

    def range(self, uri, needle):
        end = self.texts[uri].index(needle) + len(needle)
        return {"start": self.position(uri, needle), "end": position_at(self.texts[uri], end, self.encoding)}

    def at(self, uri, needle):
        """The parameters of a request about the place where `needle` starts."""
        return {"textDocument": {"uri": uri}, "position": self.position(uri, needle)}

    def diagnostics(self, uri, until=lambda diagnostics: True):
        """Waits for diagnostics of the present version, or of the closed file, that satisfy `until`."""

        def are_there():
            latest = self.published.get(uri)
            return latest and latest.get("version") == self.versions.get(uri) and until(latest["diagnostics"])

        self.wait_until(are_there)
        return self.published[uri]["diagnostics"]

    def hover(self, uri, needle):
        result = self.request("textDocument/hover", self.at(uri, needle))
        return result and result["contents"]["value"]

    def actions(self, uri, needle="", only=None, select=False):
        """The code actions with the cursor before `needle`, or with `needle` selected."""
        place = self.range(uri, needle)
        return self.request(
            "textDocument/codeAction",
            {
                "textDocument": {"uri": uri},
                "range": place if select else {**place, "end": place["start"]},
                "context": {"diagnostics": [], **({"only": only} if only else {})},
            },
        )

    def run(self, action):
        """Carries out a code action or a command, in whichever form it came."""
        if isinstance(action.get("command"), str):
            self.command(action["command"], *action["arguments"])
        else:
            self.apply((action if "edit" in action else self.request("codeAction/resolve", action))["edit"])

    def fix_all(self, uri):
        """Runs source.fixAll.hipls if it is offered, and returns the text."""
        for action in self.actions(uri, only=["source.fixAll.hipls"]):
            self.run(action)
        return self.texts[uri]

    def command(self, name, *arguments):
        return self.request("workspace/executeCommand", {"command": name, "arguments": list(arguments)})

    def apply(self, edit):
        for uri, edits in edit.get("changes", {}).items():
            self._edit_text(uri, edits)
        for change in edit.get("documentChanges", []):
            if change.get("kind") == "create":
                path_of(change["uri"]).touch(exist_ok=False)
            elif change.get("kind") == "delete":
                path_of(change["uri"]).unlink()
            else:
                uri, version = change["textDocument"]["uri"], change["textDocument"]["version"]
                assert version == self.versions.get(uri), "a stale edit"
                self._edit_text(uri, [e for e in change["edits"] if self.confirms or "annotationId" not in e])

    def _edit_text(self, uri, edits):
        if uri in self.texts:
            self.set_text(uri, apply_edits(self.texts[uri], edits, self.encoding))
            return
        # Like real editors, this one counts no byte-order mark, and cannot keep what is not UTF-8.
        text = path_of(uri).read_bytes().decode()
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        path_of(uri).write_bytes((mark + apply_edits(text[len(mark) :], edits, self.encoding)).encode())
