"""Plays an editor for scripts/try: opens a file over LSP, hovers over a name, and runs the port.

tour.py SERVER FILE
"""

import difflib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

SEVERITIES = {1: ("error", 31), 2: ("warning", 33), 3: ("information", 34), 4: ("hint", 36)}
CAPABILITIES = {
    "general": {"positionEncodings": ["utf-32"]},  # which counts as Python does
    "textDocument": {
        "publishDiagnostics": {},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["source"]}}},
    },
}


class Server:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method: str, params: object = None, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, key: str, value: object) -> Any:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            if message.get(key) == value:
                return message
        sys.exit("the server has gone")

    def request(self, method: str, params: object = None) -> Any:
        self.send(method, params, id=1)
        return self.wait_for("id", 1)["result"]


def coloured(text: str, code: int) -> str:
    return f"\033[{code}m{text}\033[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text


def heading(text: str) -> None:
    print("\n" + coloured(f"== {text}", 1))


def show_diagnostics(server: Server, name: str) -> list[Any]:
    diagnostics: list[Any] = server.wait_for("method", "textDocument/publishDiagnostics")["params"][
        "diagnostics"
    ]
    for each in diagnostics:
        start, severity = each["range"]["start"], coloured(*SEVERITIES[each["severity"]])
        place = f"{name}:{start['line'] + 1}:{start['character'] + 1}"
        print(f"{place}: {severity}: {each['message']} [{each['code']}]")
    return diagnostics


def apply_edits(text: str, edits: list[Any]) -> str:
    lines = text.splitlines(keepends=True)
    for edit in reversed(edits):
        start, end = (
            sum(map(len, lines[: place["line"]])) + place["character"]
            for place in (edit["range"]["start"], edit["range"]["end"])
        )
        text = text[:start] + edit["newText"] + text[end:]
    return text


def show_diff(name: str, before: str, after: str) -> None:
    support = r"#ifndef (HIPLS_SUPPORT_\w+)\n.*?#endif\n\n"
    after = re.sub(
        support, lambda piece: f"... {piece[1]}: {len(piece[0].splitlines())} lines\n", after, flags=re.S
    )
    for line in difflib.unified_diff(before.splitlines(), after.splitlines(), name, name, n=1, lineterm=""):
        print(coloured(line, {"-": 31, "+": 32, "@": 36}.get(line[0], 0)))


def main(program: str, path: Path) -> int:
    server, text = Server(program), path.read_text()
    document: dict[str, Any] = {"uri": path.as_uri()}
    options = {"mode": "companion", "preview": False}  # the same tour on every machine
    server.request("initialize", {"capabilities": CAPABILITIES, "initializationOptions": options})
    server.send("initialized", {})

    heading("Diagnostics")
    server.send(
        "textDocument/didOpen",
        {"textDocument": {**document, "languageId": "cuda", "version": 1, "text": text}},
    )
    place = show_diagnostics(server, path.name)[-1]["range"]

    heading(f"Hover on line {place['start']['line'] + 1}")
    print(
        server.request("textDocument/hover", {"textDocument": document, "position": place["start"]})[
            "contents"
        ]["value"]
    )

    context = {"diagnostics": [], "only": ["source.fixAll.hipls"]}
    (action,) = server.request(
        "textDocument/codeAction", {"textDocument": document, "range": place, "context": context}
    )
    heading(action["title"])
    ported = apply_edits(text, action["edit"]["changes"][document["uri"]])
    show_diff(path.name, text, ported)

    heading("Left for you")
    server.send(
        "textDocument/didChange",
        {"textDocument": document | {"version": 2}, "contentChanges": [{"text": ported}]},
    )
    show_diagnostics(server, path.name)

    print(f"\nNext: scripts/try --editor, or {os.path.relpath(program)} check YOUR_PROJECT")
    server.request("shutdown")
    server.send("exit")
    return server.process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]).resolve()))
