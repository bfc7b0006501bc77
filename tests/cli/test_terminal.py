"""Colour and progress, on a real pseudo-terminal."""

import contextlib
import os
import pty
import re
import subprocess
import time

import pytest
from cli.trees import BLOCKED, CUDA
from support.cli import run_hipls, write_tree
from support.paths import HIPLS

COLOUR = re.compile(r"\x1b\[[\d;]*m")


def on_terminal(folder, command, env=None, while_running=lambda process: None):
    master, terminal = pty.openpty()
    with subprocess.Popen(
        [HIPLS, *command.split()],
        cwd=folder,
        env={**os.environ, "TERM": "xterm", **(env or {})},
        stdin=subprocess.PIPE,
        stdout=terminal,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        while_running(process)
        process.stdin.close()
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal says that it is closed
            while chunk := os.read(master, 65536):
                shown += chunk
    os.close(master)
    return shown.decode().replace("\r\n", "\n")


@pytest.fixture
def tree(tmp_path):
    return write_tree(tmp_path, {"a.cu": BLOCKED})


@pytest.mark.parametrize("command", ["check .", "report", "port --diff ."])
def test_colour_is_for_terminals_and_follows_no_color(command, tree):
    plain = run_hipls(*command.split(), cwd=tree, status=(0, 1)).stdout.decode()
    shown = on_terminal(tree, command)
    assert not COLOUR.search(plain) and COLOUR.search(shown) and plain in COLOUR.sub("", shown)
    assert COLOUR.search(on_terminal(tree, command, {"NO_COLOR": ""}))
    for quiet in (on_terminal(tree, command, env) for env in ({"NO_COLOR": "1"}, {"TERM": "dumb"})):
        assert not COLOUR.search(quiet)
    assert not COLOUR.search(on_terminal(tree, f"{command} --color never"))
    forced = run_hipls(*command.split(), "--color", "always", cwd=tree, env={"NO_COLOR": "1"}, status=(0, 1))
    assert COLOUR.search(forced.stdout.decode())


@pytest.mark.parametrize("command", ["port -", "check --format json -", "report --format csv -"])
def test_text_for_programs_has_no_colour(command, tree):
    shown = on_terminal(tree, command, while_running=lambda process: process.stdin.write(CUDA.encode()))
    assert "hipFree" in shown and not COLOUR.search(shown)


def feed_slowly(process):
    """More than a pipe holds, so that hipls is at work before the pause begins."""
    process.stdin.write(b"// padding\n" * 100_000)
    process.stdin.flush()
    time.sleep(0.3)


@pytest.mark.parametrize("command, verb", [("check", "Checking"), ("report", "Surveying")])
def test_a_long_run_shows_progress_and_wipes_it(command, verb, tree):
    shown = on_terminal(tree, f"{command} --jobs 1 --color never - a.cu", while_running=feed_slowly)
    assert re.search(rf"\r{verb} 1 of 2 files \(50%\)\x1b\[K\r", shown)
    assert all(verb not in line.rsplit("\r", 1)[-1] for line in shown.split("\n"))
