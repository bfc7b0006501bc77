"""Each program's port computes what the original does. NAME.nvidia is its output on an NVIDIA H200."""

from pathlib import Path

import pytest
from support.cli import WITH_ROCM, check, port
from support.hip import hip_errors
from waves.ports import INCLUDE, port_safely, run_port, run_renamed

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.cu"))
each_program = pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)


@pytest.mark.slow
@each_program
def test_port_equals_original_at_both_widths_and_a_rename_does_not(path):
    original = path.with_suffix(".nvidia").read_text()
    ported = port_safely(path)
    assert run_port(ported, 32) == original
    assert run_port(ported, 64) == original
    assert run_renamed(path) != original


@each_program
def test_port_is_final(path, tmp_path):
    ported = tmp_path / path.name
    ported.write_text(port_safely(path))
    assert check(*WITH_ROCM, ported) == []
    assert port(ported, *WITH_ROCM, "--fixes", "all") == ported.read_text()


@pytest.mark.slow
@pytest.mark.parametrize("gpu", ["gfx90a", "gfx1100"])
def test_ports_become_amd_code_in_one_unit(gpu, tmp_path):
    unit = tmp_path / "all.hip"
    unit.write_text(
        "".join(port_safely(path).replace("int main", f"int main_{path.stem}") for path in PROGRAMS)
    )
    assert hip_errors(unit, "-I", INCLUDE, gpu=gpu) == ""


@pytest.mark.slow
def test_a_width_of_64_spans_the_wavefront(tmp_path):
    """A framework's warp size is 64 on AMD, and reaches the support functions as a width."""
    path = tmp_path / "wide.cu"
    path.write_text("""#include <buffer.h>
__global__ void reach(int *out, int width) {
  int self = threadIdx.x;
  out[self] = __shfl_sync(~0u, self, 40, width) + 100 * __shfl_xor_sync(~0u, self, 32, width) +
      10000 * __shfl_up_sync(~0u, self, 33, width) + 1000000 * __shfl_down_sync(~0u, self, 33, width);
}
int main() { Buffer<int> out(64); reach<<<1, 64>>>(out, 64); out.print(); }
""")
    expected = [
        40 + 100 * (i ^ 32) + 10000 * (i - 33 if i >= 33 else i) + 1000000 * (i + 33 if i < 31 else i)
        for i in range(64)
    ]
    assert [int(word) for word in run_port(port_safely(path), 64).split()] == expected
