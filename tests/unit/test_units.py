"""Runs each C test program."""

import subprocess
from pathlib import Path

import pytest
from support.paths import BUILD


@pytest.mark.parametrize("name", sorted(path.stem for path in Path(__file__).parent.glob("*_test.c")))
def test_program(name, tmp_path):
    done = subprocess.run(
        [BUILD / "tests/unit" / name], cwd=tmp_path, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
