#!/usr/bin/env python3
"""Mixed requests with edits, declined ports, cancellations, new settings and killed workers, on one server.

    tests/lsp/soak.py [REQUESTS]

Each request must be answered exactly once, and the server's memory must stay flat.
"""

import collections
import contextlib
import os
import random
import signal
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.cli import WITH_ROCM, write_tree
from support.lsp_client import Editor, frame
from support.lsp_samples import NEEDS_PERSON, NEEDS_SUPPORT, PLAIN

TEXT = '#include "shared.cuh"\n' + PLAIN + NEEDS_SUPPORT
FILES = {f"{number}.cu": TEXT for number in range(6)} | {"shared.cuh": PLAIN, "hard.cu": NEEDS_PERSON}
METHODS = [
    *["textDocument/" + name for name in ("hover", "codeAction", "inlayHint", "codeLens", "diagnostic")] * 4,
    *["textDocument/" + name for name in ("definition", "references", "documentSymbol", "completion")],
    *["hipls/" + name for name in ("preview", "nextFinding", "findings", "summary", "explain", "status")],
    "no/such",
]
EXPECTED_ERRORS = {-32601, -32602, -32800, -32801, -32803}
BATCH = 100


def resident_kilobytes(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmRSS:")[1].split()[0])


def kill_workers(server):
    children = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
    for child in children:
        with contextlib.suppress(ProcessLookupError):
            os.kill(int(child), signal.SIGKILL)
    return len(children)


def disturb(editor, chance, uri, tally):
    roll = chance.random()
    if roll < 0.1:
        start = chance.randrange(len(editor.texts[uri]))
        editor.send_changes(uri, [editor.splice(uri, start, start + 1, chance.choice("; \nx"))])
    elif roll < 0.11:
        editor.close(uri)
        editor.open(uri, TEXT)
    elif roll < 0.112:
        editor.settings = {
            "renames": chance.choice(["hint", "off"]),
            "arch": chance.choice(["gfx90a", "gfx1100"]),
        }
        editor.notify("workspace/didChangeConfiguration", {"settings": None})
        tally["settings"] += 1
    elif roll < 0.1125:
        tally["workers killed"] += kill_workers(editor.process)


def ask(editor, chance, uri):
    place = {"line": chance.randrange(12), "character": chance.randrange(20)}
    params = {
        "textDocument": {"uri": uri},
        "position": place,
        "range": {"start": place, "end": place},
        "context": {},
    }
    method = chance.choice(METHODS)
    if chance.random() < 0.005:
        method, params = "workspace/executeCommand", {"command": "hipls.portWorkspace"}
    request_id, data = editor.request_frame(method, params)
    cancellation = frame({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": request_id}})
    editor.write(data + cancellation if chance.random() < 0.05 else data)
    return request_id


def cancel(editor, request_ids):
    for request_id in request_ids:
        editor.notify("$/cancelRequest", {"id": request_id})


def soak(folder, count):
    """Returns what happened, and the memory after each tenth of the requests."""
    chance, tally, memory, waiting = random.Random(8), collections.Counter(), [], set()

    def read_until(most_waiting):
        while len(waiting) > most_waiting:
            message = editor.receive()
            if "method" not in message:
                waiting.remove(message["id"])  # fails on a second answer
                code = message.get("error", {}).get("code")
                assert code is None or code in EXPECTED_ERRORS, message
                tally["cancelled" if code == -32800 else "refused" if code else "results"] += 1
        editor.received.clear()

    with Editor(write_tree(folder, FILES | {".hipls.json": "{}"}), arguments=WITH_ROCM) as editor:
        editor.accepts_edits = False
        uris = [editor.open(folder / name) for name in FILES]
        for number in range(1, count + 1):
            uri = chance.choice(uris)
            disturb(editor, chance, uri, tally)
            waiting.add(ask(editor, chance, uri))
            if number % BATCH == 0:
                cancel(editor, [each for each in waiting if each < number - 5 * BATCH])
                read_until(2 * BATCH)
            if number % (count // 10) == 0:
                memory.append(resident_kilobytes(editor.process))
        cancel(editor, waiting)
        read_until(0)
    return tally, memory


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        tally, memory = soak(Path(name), int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
    print(dict(tally))
    print("KiB after each tenth:", *memory)
    sys.exit(memory[-1] > memory[2] * 1.2)
