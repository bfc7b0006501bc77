"""The overloads and casts that the library repairs add compute CUDA's values."""

from pathlib import Path

import pytest
from runner.run_hip import build
from support.cli import WITH_ROCM, run_hipls


@pytest.mark.slow
def test_values(tmp_path):
    original = Path(__file__).with_name("library_values.cu")
    ported = tmp_path / "values.hip"
    run_hipls("port", "--verify", *WITH_ROCM, "--arch", "gfx90a", original, "-o", ported)
    done = build(64, tmp_path / "values", ported)()
    assert done.returncode == 0, done.stderr
