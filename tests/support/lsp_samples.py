"""Small CUDA texts for the server's tests, and ways to look at its answers."""

import glob

PLAIN = """#include <cuda_runtime.h>

void reserve(void **a, void **b) {
  cudaMalloc(a, 256);
  cudaMalloc(b, 512);
  cudaDeviceSynchronize();
}

void release(void *a) { cudaFree(a); }
"""

NEEDS_SUPPORT = """__global__ void sum(float *x) {
  x[0] += __shfl_down_sync(0xffffffff, x[0], 16);
}
"""

NEEDS_PERSON = """#include <cuda_runtime.h>
__global__ void child() {}
__global__ void parent() { child<<<1, 64>>>(); }
"""

NEEDS_REVIEW = """#include <cuda_runtime.h>
bool is_recent(const cudaDeviceProp &device) { return true; }
__global__ void __launch_bounds__(256, 4) scale(float *x) { x[0] *= 2; }
"""

NO_GPU = """#include <algorithm>
struct float2 { float x, y; };
int smaller(int a, int b) { return std::min(a, b); }
"""


def codes(diagnostics):
    return [each["code"] for each in diagnostics]


def titles(actions):
    return [each["title"] for each in actions]


def titled(actions, start):
    return next(each for each in actions if each["title"].startswith(start))


def files_in(folder):
    """{relative path: bytes}, without hidden files."""
    # glob() does not enter hidden folders, such as the journal's, which the server may be removing.
    names = glob.glob("**", root_dir=folder, recursive=True)
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
