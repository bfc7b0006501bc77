"""Records what hipls asks its workers, and asks a worker the same again."""

import json
import shlex
import subprocess

from support.paths import BUILD, ROCM_PATH

WORKER = BUILD / "hipls-clang"


class Recorder:
    """With `env`, hipls starts its workers through a script that keeps each request."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        script = folder / "worker"
        copy = f"tee {shlex.quote(str(folder))}/$$.request"
        script.write_text(f'#!/bin/bash\nexec {shlex.quote(str(WORKER))} "$@" < <({copy})\n')
        script.chmod(0o755)
        self.env = {"HIPLS_CLANG": str(script)}

    def take(self):
        """The requests since the last call: one for each parse."""
        requests = []
        for path in self.folder.glob("*.request"):
            requests.append(json.loads(path.read_bytes().partition(b"\r\n\r\n")[2].decode(errors="replace")))
            path.unlink()
        return requests


def ask(request, rocm=ROCM_PATH, **changes):
    """The answer of a new worker, which stores none."""
    params = {**request["params"], "answerFile": "", **changes}
    body = json.dumps({**request, "params": params}).encode()
    frame = b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
    done = subprocess.run([WORKER, "--worker", rocm], input=frame, capture_output=True, check=True, cwd="/")
    return json.loads(done.stdout.partition(b"\r\n\r\n")[2].decode(errors="replace"))["result"]


def in_any_order(answer):
    """A layer's findings come first, where a plain parse may reach them later."""
    return {
        key: sorted(json.dumps(item, sort_keys=True) for item in value) if isinstance(value, list) else value
        for key, value in answer.items()
    }
