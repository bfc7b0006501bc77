"""A program with faults that CUDA forgives prints what it means once the default port has repaired it."""

import shutil
from pathlib import Path

import pytest
from runner.run_hip import output_of
from support.cli import WITH_ROCM, check, run_hipls

pytestmark = pytest.mark.slow


def warnings_in(folder):
    return {each["code"] for each in check(*WITH_ROCM, folder) if each["severity"] == "warning"}


def test_the_default_port_repairs_each_fault(tmp_path):
    program = shutil.copy(Path(__file__).with_name("repaired.cu"), tmp_path)
    faults = {"early-read", "managed-atomic", "stale-read", "type-punning", "unzeroed-memory", "async-copy"}
    assert warnings_in(tmp_path) == faults
    run_hipls("port", "--write", "--no-backup", *WITH_ROCM, "--arch", "gfx90a", tmp_path)
    assert warnings_in(tmp_path) == set()
    assert output_of(64, "-w", program) == "35 -5 64 14 3\n"
