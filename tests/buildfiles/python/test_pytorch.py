"""PyTorch extensions: setup.py serves both vendors, and PyTorch's own names are left to its build."""

import sys
from types import SimpleNamespace

import pytest
from support.cli import check, port

SETUP = """\
from torch.utils.cpp_extension import CUDAExtension

nvcc_flags = [
    "-O3",
    "--expt-relaxed-constexpr",  # why
    '-Xcompiler', '-Wall,-Wextra',
    "-U__CUDA_NO_HALF_OPERATORS__",
    "--threads", str(4),
]
nvcc_flags += [f"-gencode=arch=compute_{sm},code=sm_{sm}" for sm in (80, 90)]
nvcc_flags.append("-gencode")
nvcc_flags.append("arch=compute_70,code=sm_70")
nvcc_flags.append("-lineinfo")
extension = CUDAExtension(
    extra_compile_args={"cxx": ["-G"], "nvcc": nvcc_flags + ["-G"]},
    libraries=["cuda", "cudart", "m", "cublas"],
    extra_link_args=["-lcurand"],
)
"""


def extension_of(text, hip, monkeypatch):
    """What a setup.py passes to CUDAExtension, under a stub of PyTorch."""
    torch = SimpleNamespace(version=SimpleNamespace(hip=hip))
    for name in ("torch", "torch.utils"):
        monkeypatch.setitem(sys.modules, name, torch)
    monkeypatch.setitem(sys.modules, "torch.utils.cpp_extension", SimpleNamespace(CUDAExtension=dict))
    names = {}
    exec(text, names)
    return names["extension"]


def test_setup_gives_each_vendor_its_flags(tmp_path, monkeypatch):
    path = tmp_path / "setup.py"
    path.write_text(SETUP)
    ported = port(path)
    assert extension_of(ported, None, monkeypatch) == extension_of(SETUP, None, monkeypatch)
    assert extension_of(ported, "6.4", monkeypatch) == {
        "extra_compile_args": {
            "cxx": ["-G"],
            "nvcc": ["-O3", "-Wall", "-Wextra", "-U__HIP_NO_HALF_OPERATORS__", "-gline-tables-only", "-g"],
        },
        "libraries": ["amdhip64", "m", "hipblas"],
        "extra_link_args": ["-lhiprand"],
    }
    path.write_text(ported)
    assert check(path) == []


@pytest.mark.parametrize(
    "text",
    [
        'if torch.version.hip:\n    flags = []\nelse:\n    flags = ["-lineinfo"]\n',
        'if not IS_ROCM:\n    flags.append("-lineinfo")\n',
        'if torch.version.cuda is not None:\n    flags = ["-lineinfo"]\n',
        'flags = ["-lineinfo"] if ROCM_HOME is None else []\n',
        'if flag in ["-lineinfo"]:\n    print("-lineinfo")\n',
    ],
)
def test_flags_that_rocm_never_sees(text, tmp_path):
    path = tmp_path / "setup.py"
    path.write_text(f"from torch.utils.cpp_extension import CUDAExtension\n{text}after = ['-lineinfo']\n")
    assert [finding["line"] for finding in check(path)] == [text.count("\n") + 2]


def test_pytorchs_own_names_stay(tmp_path):
    own = """\
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/cub.cuh>
#include <c10/cuda/CUDAGuard.h>
#define CHECK_CUDA(x) TORCH_CHECK(x.is_cuda(), #x " must be a CUDA tensor")
namespace at { void inside() { cuda::getCurrentCUDAStream(); } }
TORCH_LIBRARY_IMPL(ops, CUDA, m) {}
void run(torch::Tensor x) {
  const c10::cuda::OptionalCUDAGuard guard(x.cuda().to(torch::kCUDA).device());
  at::cuda::cub::inclusive_scan(at::cuda::getCurrentCUDABlasHandle(), at::cuda::warp_size());
  if (torch::cuda::is_available()) C10_CUDA_KERNEL_LAUNCH_CHECK();
"""
    path = tmp_path / "ops.cpp"
    path.write_text(own + "  C10_CUDA_CHECK(cudaStreamSynchronize(at::cuda::getCurrentCUDAStream()));\n}\n")
    assert {finding["line"] for finding in check(path)} == {own.count("\n") + 1}
    assert port(path).endswith("C10_CUDA_CHECK(hipStreamSynchronize(at::cuda::getCurrentCUDAStream()));\n}\n")
    assert all(line in port(path) for line in own.splitlines())
