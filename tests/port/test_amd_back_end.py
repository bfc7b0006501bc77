"""What a CUDA project already has for AMD keeps its meaning."""

import pytest
from support.cli import run_hipls, write_tree

LANE = "#pragma once\n__device__ inline int lane() { return threadIdx.x % warpSize; }\n"
CUDA_UNIT = "__global__ void clear(int *cells) { cells[threadIdx.x] = 0; }\n"


def ported(tmp_path, path, text):
    write_tree(tmp_path, {".hipls.json": "{}", "cuda/clear.cu": CUDA_UNIT, path: text})
    run_hipls("port", "--write", "--no-verify", ".", cwd=tmp_path)
    return (tmp_path / path).read_text()


@pytest.mark.parametrize("folder", ["devices/hip", "backend_ROCm/detail", "external/rocprim/include"])
def test_amds_code_is_left_alone(folder, tmp_path):
    assert ported(tmp_path, f"{folder}/lane.h", LANE) == LANE


@pytest.mark.parametrize(
    ("folder", "more"), [("shipping", ""), ("hip", "inline void wait() { cudaDeviceSynchronize(); }\n")]
)
def test_cuda_code_is_ported_whatever_its_folder(folder, more, tmp_path):
    assert "HIPLS_WARP_SIZE" in ported(tmp_path, f"{folder}/lane.h", LANE + more)
