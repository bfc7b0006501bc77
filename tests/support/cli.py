"""Runs the command line."""

import json
import os
import subprocess

from support.paths import HIPLS, ROCM_PATH

WITH_ROCM = ("--rocm-path", ROCM_PATH)


def run_hipls(*arguments, stdin=b"", cwd=None, env=None, status=0):
    """Returns the finished process, with bytes. `status` is the exit status or statuses to accept."""
    done = subprocess.run(
        [HIPLS, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        timeout=600,
    )
    accepted = (status,) if isinstance(status, int) else status
    assert done.returncode in accepted, f"exit {done.returncode}: {done.stderr.decode(errors='replace')}"
    return done


def port(path, *flags):
    """The text that `hipls port` prints for a file, by the rules alone."""
    return run_hipls("port", "--no-verify", *flags, path).stdout.decode()


def check(*arguments, cwd=None):
    """The findings that `hipls check --format json` prints."""
    return json.loads(run_hipls("check", "--format", "json", *arguments, cwd=cwd, status=(0, 1)).stdout)[
        "findings"
    ]


def write_tree(folder, files):
    """Writes a {relative path: text or bytes} below `folder`, and returns it."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    return folder
