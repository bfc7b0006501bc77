"""Which GPUs use their matrix instructions for a ported GEMM, and at what cost."""

import re
import subprocess
from pathlib import Path

import pytest
from runner.run_hip import TRAP, output_of, run_hip
from support.cli import WITH_ROCM, port
from support.paths import MAIN_ROCM

pytestmark = pytest.mark.slow
# The same kernel with rocWMMA 1.6, compiled by Clang 19 at -O3.
ROCWMMA_LOOP_ON_GFX1100 = 31


@pytest.fixture(scope="module")
def gemm(tmp_path_factory):
    path = tmp_path_factory.mktemp("tensor") / "gemm.hip"
    path.write_text(port(Path(__file__).with_name("gemm.cu"), *WITH_ROCM, "--no-verify"))
    return path


def assembly(source, gpu):
    rocm = [f"--rocm-path={MAIN_ROCM.path}", f"-isystem{MAIN_ROCM.path}/include"]
    flags = [f"--offload-arch={gpu}", "--cuda-device-only", "-O3", "-S", "-w", "-o-"]
    return subprocess.check_output([MAIN_ROCM.clang, *rocm, *flags, source], text=True)


def test_the_loop_on_gfx1100_is_within_three_times_rocwmmas(gemm):
    loop = re.search(
        r"^(\.L\w+):.*Loop Header.*\n((?:.*\n)*?\ts_cbranch\w+ \1\n)", assembly(gemm, "gfx1100"), re.MULTILINE
    )
    instructions = re.findall(r"^\t(\w+)", loop[2], re.MULTILINE)
    assert instructions.count("v_wmma_f32_16x16x16_f16") == 1
    assert len(instructions) <= 3 * ROCWMMA_LOOP_ON_GFX1100


@pytest.mark.parametrize(("gpu", "instruction"), [("gfx90a", "v_mfma_f32"), ("gfx1201", "v_wmma_f32")])
def test_other_generations_get_their_own_instruction(gpu, instruction, gemm):
    assert f"\t{instruction}_16x16x16" in assembly(gemm, gpu)


@pytest.mark.parametrize(("macro", "sums"), [("UNRELATED", "0 0 1"), ("HIPLS_NO_MATRIX_CORES", "1 1 1")])
def test_only_the_mfma_of_gfx90a_loses_subnormals(macro, sums, gemm, tmp_path):
    """The third warp is alone in its wavefront, so it uses ordinary arithmetic."""
    source = tmp_path / "gemm.hip"
    source.write_text(gemm.read_text().replace("#ifndef HIPLS_", f"#define {macro}\n#ifndef HIPLS_", 1))
    assert output_of(64, "--precompile", source) == sums


def test_the_runner_refuses_mfma_in_half_a_wavefront(gemm, tmp_path):
    text = gemm.read_text()
    source = tmp_path / "unguarded.hip"
    source.write_text(text.replace("__builtin_amdgcn_ballot_w64(true) != ~0ull", "false"))
    done = run_hip(64, "--precompile", source)
    assert done.returncode == TRAP and "some lanes are inactive" in done.stderr
