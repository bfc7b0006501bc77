"""Runs HIP programs through tools/run-hip."""

import subprocess
import sys

import pytest
from support.paths import ROOT

GPUS = {32: "gfx1100", 64: "gfx90a"}
HANG, LACK, NO_BUILD, TRAP = 124, 125, 126, 134

each_width = pytest.mark.parametrize("lanes", GPUS)


def run_hip(lanes, *words, text=True):
    """The finished process. `words` are what follows --arch GFX."""
    command = [sys.executable, ROOT / "tools/run-hip", "--arch", GPUS[lanes], *map(str, words)]
    return subprocess.run(command, capture_output=True, text=text)


def output_of(lanes, *words):
    """What a program prints. It must exit with 0."""
    done = run_hip(lanes, *words)
    assert done.returncode == 0, f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def build(lanes, program, *words):
    """Builds a program once for many runs. Returns a function from arguments to the finished process."""
    output_of(lanes, "--output", program, *words)
    return lambda *arguments: subprocess.run([program, *arguments], capture_output=True, text=True)
