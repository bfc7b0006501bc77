"""Asks hipify-perl what it makes of names. It is run, and never read."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path


def rewrites(program: Path, names: Iterable[str], *flags: str) -> dict[str, str]:
    """The names that it changes, each with what it writes."""
    asked = sorted(set(names))
    with tempfile.NamedTemporaryFile("w", suffix=".cu") as source:
        source.write("".join(f"{name}\n" for name in asked))
        source.flush()
        command = ["perl", str(program), "-quiet-warnings", *flags, source.name]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    answers = lines[len(lines) - len(asked) :]  # it may add an #include at the top
    return {name: answer for name, answer in zip(asked, answers, strict=True) if answer != name}
