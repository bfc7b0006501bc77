"""The ways to port a program, and to run the port."""

import tempfile
from pathlib import Path

from runner.run_hip import TRAP, run_hip
from support.cli import WITH_ROCM, port

INCLUDE = Path(__file__).parent / "include"


def port_safely(path):
    return port(path, *WITH_ROCM)


def rename_only(path):
    return port(path, *WITH_ROCM, "--skip", "wave-size", "--skip", "warp-barrier")


def run_port(text, lanes, *flags, statuses=(0,)):
    """What a HIP program prints."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "port.hip")
        source.write_text(text)
        done = run_hip(lanes, "-I", INCLUDE, *flags, source)
    assert done.returncode in statuses, f"exit {done.returncode}: {done.stderr}"
    return done.stdout


def run_renamed(path):
    """What a port that only renames prints at 64 lanes, where it may write out of bounds."""
    return run_port(rename_only(path), 64, "-include", "renamed.h", statuses=(0, TRAP))
