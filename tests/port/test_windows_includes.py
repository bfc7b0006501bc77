"""Includes as Windows accepts them are followed by every part of a port."""

import pytest
from support.cli import WITH_ROCM, check, run_hipls, write_tree

SUM = """__global__ void k(int *p) {
  int v = p[threadIdx.x];
  for (int o = warpSize / 2; o; o /= 2) v += __shfl_down_sync(~0u, v, o);
  if (threadIdx.x % LANES == 0) atomicAdd(p, v);
}
"""


@pytest.mark.parametrize("path", ["../include/cfg.h", r"..\include\cfg.h", "../Include/Cfg.h", "CFG.H"])
def test_findings_that_depend_on_the_header_stay(path, tmp_path):
    files = {".git": "", "include/cfg.h": "#define LANES 32\n", "src/a.cu": f'#include "{path}"\n{SUM}'}
    assert 5 in [each["line"] for each in check(".", cwd=write_tree(tmp_path, files))]


def test_renamed_files_and_other_endings(tmp_path):
    files = {
        "a.cu": '#include "Parts\\Free.CU"\n#include "PARTS\\Sync.part"\n',
        "parts/free.cu": "void f() { cudaFree(0); }\n",
        "parts/sync.part": "void g() { cudaDeviceSynchronize(); }\n",
    }
    run_hipls("port", "--write", "--rename", ".", cwd=write_tree(tmp_path, files))
    assert '#include "parts/free.hip"\n#include "parts/sync.part"\n' in (tmp_path / "a.hip").read_text()
    assert "hipDeviceSynchronize" in (tmp_path / "parts/sync.part").read_text()


def test_the_compiler_reads_the_port_of_the_header(tmp_path):
    files = {
        "src/a.cu": '#include "..\\Include\\Free.h"\nint main() { return release(); }\n',
        "include/free.h": "#include <cuda_runtime.h>\ninline int release() { return cudaFree(0); }\n",
    }
    found = check("--verify", *WITH_ROCM, ".", cwd=write_tree(tmp_path, {".git": "", **files}))
    assert [each["code"] for each in found if each["severity"] == "error"] == ["include-spelling"]
