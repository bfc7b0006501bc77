"""Programs that compiled after a port, and then ended early on AMD."""

import pytest
from runner.run_hip import output_of
from support.cli import WITH_ROCM, port

CHECKED_CALLS = """#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <stdio.h>
#define CHECK(call) if ((call) != cudaSuccess) return __LINE__
int main() {
#if CUDART_VERSION < 2020
  return puts("This CUDA is too old.");
#endif
  size_t bytes = 0;
  CHECK(cudaProfilerStart());
  CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
  CHECK(cudaDeviceGetLimit(&bytes, cudaLimitPrintfFifoSize));
  CHECK(cudaProfilerStop());
  CHECK(cudaGetLastError());
  printf("%zu", bytes >> 20);
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("style", ["rewrite", "header"])
def test_checked_calls_succeed_as_in_cuda(style, tmp_path):
    source = tmp_path / "main.cpp"
    source.write_text(CHECKED_CALLS)
    source.write_text(port(source, *WITH_ROCM, "--style", style))
    assert output_of(64, source) == "4"
