"""Checks what the server sends against LSP's published types, with tsc.

The clients of lsp_client.py note each message by themselves. For a real editor, start the server through
write_recorder() and call note_recordings() afterwards. conftest.py checks all that was noted at the end.
"""

import json
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.paths import HIPLS, TOOLS

PACKAGES = TOOLS / "protocol_types/node_modules"
TYPES = Path(__file__).with_name("protocol_types") / "messages.ts"

# The only members whose types, and not just their kinds of value, depend on the value.
ENUMERATED = {
    "jsonrpc",
    "method",
    "kind",
    "severity",
    "tags",
    "type",
    "change",
    "fix",
    "state",
    "insertTextFormat",
}

noted = set()


def _shape(value, key=None):
    """A value of the same type, as equal as can be to others of that type: tsc then has little to read."""
    if isinstance(value, dict):
        return {"" if key == "changes" else name: _shape(member, name) for name, member in value.items()}
    if isinstance(value, list):
        return [json.loads(item) for item in sorted({json.dumps(_shape(item, key)) for item in value})]
    if key in ENUMERATED or value is None or isinstance(value, bool):
        return value
    return "" if isinstance(value, str) else 0


def statement(message, methods):
    """TypeScript that compiles if the message is right. `methods` maps the client's ids to what it asked."""
    if "method" in message:
        kind = f"Call<{json.dumps(message['method'])}>"
    elif "error" in message:
        kind = "Failure"
    else:
        kind = f"Answer<{json.dumps(methods.get(message.get('id')))}>"
    return f"check<{kind}>({json.dumps(_shape(message))});"


def client_statement(message, methods):
    """The same for the other direction. `methods` maps the server's ids to what it asked."""
    if "method" in message:
        is_command = message["method"] == "workspace/executeCommand"
        kind = f"Ask<{json.dumps(message['params']['command'] if is_command else message['method'])}>"
    elif "error" in message:
        kind = "Failure"
    else:
        kind = f"Answer<{json.dumps(methods.get(message.get('id')))}>"
    if message.get("method") == "initialize":  # may declare capabilities that are newer than the types
        return f"extended<{kind}>()({json.dumps(message)});"
    return f"check<{kind}>({json.dumps(message)});"


def note_server_message(message, methods):
    noted.add(statement(message, methods))


def write_recorder(script, folder, program=HIPLS):
    """Makes `script` a hipls whose server copies its traffic to PID.client and PID.server in `folder`."""
    log, real = f"{shlex.quote(str(folder))}/$$", shlex.quote(str(program))
    script.write_text(
        f'#!/bin/bash\n[ $# -eq 0 ] || exec {real} "$@"\n: >{log}.client >{log}.server\n'
        f"exec {real} < <(exec tee {log}.client 2>&-) > >(exec tee {log}.server 2>&-)\n"
    )
    script.chmod(0o755)


def messages_in(path):
    """Those of a recording. The last may have been cut short, as when the server was killed."""
    data, offset = path.read_bytes(), 0
    header = re.compile(rb"(?:[\w-]+: .*\r\n)*?Content-Length: (\d+)\r\n(?:[\w-]+: .*\r\n)*\r\n")
    while (match := header.match(data, offset)) and (offset := match.end() + int(match[1])) <= len(data):
        yield json.loads(data[match.end() : offset].decode(errors="surrogateescape"))
    assert match or len(data) - offset < 30, f"{path} holds something other than LSP at byte {offset}"


def note_recordings(folder):
    """Returns how many messages of the server's the recordings in `folder` hold."""
    count = 0
    for sent in folder.glob("*.client"):
        requests = [each for each in messages_in(sent) if "method" in each and "id" in each]
        methods = {
            each["id"]: each["params"]["command"]
            if each["method"].endswith("executeCommand")
            else each["method"]
            for each in requests
        }
        for message in messages_in(sent.with_suffix(".server")) if requests else ():
            note_server_message(message, methods)
            count += 1
    return count


def client_statements(folder):
    """One for each shape of message that the clients sent, in the recordings in `folder`."""
    statements = {}
    for sent in folder.glob("*.client"):
        received = messages_in(sent.with_suffix(".server"))
        methods = {each["id"]: each["method"] for each in received if "method" in each and "id" in each}
        for message in messages_in(sent):
            whole = client_statement(message, methods)
            statements[whole.partition("(")[0], json.dumps(_shape(message))] = whole
    return sorted(statements.values())


def faults(statements):
    """{statement: what tsc says} for those that it rejects."""
    lines = [
        "import type { Answer, Ask, Call, Failure } from './messages';",
        "declare function check<Type>(message: Type): void;",
        "declare function extended<Type>(): <More extends Type>(message: More) => void;",
        *statements,
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "node_modules").symlink_to(PACKAGES)
        shutil.copy(TYPES, folder)
        (folder / "traffic.ts").write_text("\n".join(lines))
        flags = "--noEmit --strict --skipLibCheck --lib es2020 --module node16 --pretty false"
        command = ["node", PACKAGES / "typescript/lib/tsc.js", *flags.split(), "traffic.ts"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    found = re.findall(r"^traffic\.ts\((\d+),\d+\): (.*(?:\n .*)*)", done.stdout, re.MULTILINE)
    assert "messages.ts(" not in done.stdout and bool(found) == bool(done.returncode), (
        done.stdout + done.stderr
    )
    return {lines[int(line) - 1]: fault for line, fault in found}
