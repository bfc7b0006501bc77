"""A real project, from Debian's source package."""

import shutil

import pytest
from support.cli import WITH_ROCM, run_hipls
from support.hip import hip_errors
from support.paths import DARKNET


@pytest.fixture
def ported(tmp_path):
    for folder in ("src", "include"):
        shutil.copytree(DARKNET / folder, tmp_path / folder)
    run_hipls("port", "--write", "--no-backup", "--no-verify", *WITH_ROCM, tmp_path)
    return tmp_path


def test_a_second_port_changes_nothing(ported):
    assert "hipMalloc" in (ported / "src/cuda.c").read_text()
    assert run_hipls("port", "--diff", "--no-verify", *WITH_ROCM, ported).stdout == b""


@pytest.mark.slow
def test_every_kernel_file_compiles_after_the_safe_fixes(ported):
    units = sorted(ported.glob("src/*.cu"))
    assert len(units) == 10
    for unit in units:
        assert not hip_errors(unit, "-DGPU", f"-I{ported}/include", f"-I{ported}/src")
