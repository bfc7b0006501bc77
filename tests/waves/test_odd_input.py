"""Half-typed and very repetitive code neither crashes the wavefront rules nor makes them unstable."""

import random
import re
from pathlib import Path

import pytest
from support.cli import run_hipls, write_tree

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.cu"))
PROGRAMS += sorted((Path(__file__).parents[1] / "programs").glob("*-forms/main.cu"))
FRAGMENTS = [
    ".warpSize",
    "p.warpSize",
    "warpSize",
    "volatile int *s",
    "while (atomicCAS(a, 0, 1)); __syncwarp(); else __syncwarp();",
    "#define A 32 + warpSize\n#define B 1 << lane | __ballot(1)\n#define C = __any(\n#define D & (32",
    "void f() { __shfl_sync(); __shfl(); __shfl_sync(,,,); cub::WarpLoad<> x; coalesced_threads",
]


def test_cut_and_spliced_programs(tmp_path):
    chance = random.Random(64)
    files = {f"fragment{i}.cu": text for i, text in enumerate(FRAGMENTS)}
    for i in range(400):
        tokens = re.findall(r"\w+\s*|\S\s*", chance.choice(PROGRAMS).read_text())
        for _ in range(chance.randint(1, 12)):
            at = chance.randrange(len(tokens))
            tokens[at : at + chance.randint(1, 3)] = chance.sample(tokens, chance.randint(0, 2))
        files[f"cut{i}.cu"] = "".join(tokens[chance.choice([0, chance.randrange(len(tokens))]) :])
    patch = run_hipls("port", "--diff", "--fixes", "all", write_tree(tmp_path, files)).stdout
    assert b"hipls_shfl" in patch


@pytest.mark.parametrize(
    "line",
    [
        "__device__ int f{next}(int v) {{ return f{i}(v) + warpSize; }}\n",
        "#define f{next}(v) f{i}(warpSize)\n",
    ],
)
def test_a_long_chain_of_callers_is_ported_whole(line):
    text = "__device__ int f0(int v) { return __shfl_sync(~0u, v, 0); }\n"
    text += "".join(line.format(i=i, next=i + 1) for i in range(5000))
    ported = run_hipls("port", "-", stdin=text).stdout.decode()
    assert "warpSize" not in ported and ported.count("HIPLS_WARP_SIZE") > 5000


def test_a_kernel_with_too_many_waits_leaves_work_for_the_other_rules():
    waits = "while (!p[threadIdx.x - 1]); p[threadIdx.x] = 1;\n" * 1000
    text = f"__global__ void waits(volatile int *p) {{\n{waits}}}\n"
    text += "__global__ void roles() { if (threadIdx.x < 32) __syncthreads(); else __syncthreads(); }\n"
    assert b"hipls_branch" in run_hipls("port", "--no-verify", "-", stdin=text).stdout
