"""Prints a CUDA program with a kernel for each tensor-core operation, shape and type that hipls ports.

On an NVIDIA GPU of compute capability 9.0, this records what the tests expect:

    python3 probes.py > /tmp/probes.cu && nvcc -arch=sm_90 -I. /tmp/probes.cu -o /tmp/probes
    /tmp/probes > recorded.txt
"""

import itertools
from dataclasses import dataclass

BITS = {"b1": 1, "s4": 4, "u4": 4, "f16": 16, "bf16": 16, "tf32": 32, "f32": 32, "s32": 32, "f64": 64}
BITS |= dict.fromkeys(("s8", "u8", "e4m3", "e5m2"), 8)
WMMA_TYPES = {"f16": "half", "bf16": "__nv_bfloat16", "f32": "float", "f64": "double", "s32": "int"}
WMMA_TYPES |= {"s8": "signed char", "u8": "unsigned char", "tf32": "wmma::precision::tf32"}
WMMA_TYPES |= {name: f"wmma::experimental::precision::{name}" for name in ("s4", "u4", "b1")}


@dataclass
class Probe:
    name: str
    body: str
    formats: tuple = ("bits",) * 4  # of A, B, C and D


def mma(shape, a, b, c, d=None, layouts="row.col", before="", after=""):
    (m, n, k), d = shape, d or c
    name = f"mma.sync.aligned.m{m}n{n}k{k}.{layouts}{before}.{d}.{a}.{b}.{c}{after}"
    lanes = 8 if shape == (8, 8, 4) and a == "f16" else 32
    numbers, lists, operands = itertools.count(), [], []
    for array, kind, elements in (("out", d, m * n), ("a", a, m * k), ("b", b, n * k), ("c", c, m * n)):
        count = elements * BITS[kind] // lanes // max(32, BITS[kind])
        letter, cxx = {"f32": ("f", "float"), "f64": ("d", "double")}.get(kind, ("r", "unsigned"))
        constraint = "=" * (array == "out") + letter
        lists.append("{" + ",".join(f"%{next(numbers)}" for _ in range(count)) + "}")
        operands.append(
            ", ".join(f'"{constraint}"((({cxx} *){array})[{i * 32} + lane])' for i in range(count))
        )
    body = f'asm volatile("{name} {", ".join(lists)};" : {operands[0]} : {", ".join(operands[1:])});'
    return Probe(name, body, (a, b, c, d))


def wmma(shape, kind, c, d=None, layouts="row col row", call="mma_sync(fd, fa, fb, fc)"):
    """It writes D as a matrix, and then each lane's elements of the fragments A, B and D."""
    d, (left, right, sums) = d or c, layouts.split()
    size = ", ".join(map(str, shape))
    memory = {"tf32": "float", "s4": "void", "u4": "void", "b1": "void"}.get(kind, WMMA_TYPES[kind])
    stride = {"b1": 256, "s4": 64, "u4": 64, "f64": 12}.get(kind, 48)
    body = f"""wmma::fragment<wmma::matrix_a, {size}, {WMMA_TYPES[kind]}, wmma::{left}_major> fa;
  wmma::fragment<wmma::matrix_b, {size}, {WMMA_TYPES[kind]}, wmma::{right}_major> fb;
  wmma::fragment<wmma::accumulator, {size}, {WMMA_TYPES[c]}> fc;
  wmma::fragment<wmma::accumulator, {size}, {WMMA_TYPES[d]}> fd;
  wmma::load_matrix_sync(fa, (const {memory} *)a, {stride});
  wmma::load_matrix_sync(fb, (const {memory} *)b, {stride});
  wmma::load_matrix_sync(fc, (const {WMMA_TYPES[c]} *)c, 40, wmma::mem_{sums}_major);
  wmma::{call};
  keep(out + lane, fd);
  keep(out + 256 + lane, fa);
  keep(out + 512 + lane, fb);
  wmma::store_matrix_sync(({WMMA_TYPES[d]} *)(out + 768), fd, 32, wmma::mem_{sums}_major);"""
    if kind == "f64":
        body = body.replace("keep(out + lane, fd)", "((double *)out)[lane] = fd.x[1]")
    name = f"wmma {'x'.join(map(str, shape))} {kind} {c} {d} {layouts} {call.partition('fc')[2][2:-1]}"
    return Probe(name.replace("wmma::experimental::", "").strip(), body, (kind, kind, c, d))


def moved_matrices(instruction, count, transposes):
    name = f"{instruction}.sync.aligned.m8n8.x{count}{'.trans' * transposes}.shared.b16"
    registers = "{" + ",".join(f"%{i}" for i in range(count)) + "}"
    operands = ", ".join(f'"+r"(r[{i}])' for i in range(count))
    text = f"{registers}, [%{count}+16]" if instruction == "ldmatrix" else f"[%{count}+16], {registers}"
    body = f"""__shared__ __align__(16) unsigned tiles[WARPS][160];
  unsigned r[4], row = (unsigned)__cvta_generic_to_shared(tiles[warp] + lane * 13 % 37 * 4);
  for (int i = 0; i < 5; i++) tiles[warp][i * 32 + lane] = a[i * 32 + lane];
  for (int i = 0; i < 4; i++) r[i] = b[i * 32 + lane];
  __syncwarp();
  asm volatile("{name} {text};" : {operands} : "r"(row) : "memory");
  __syncwarp();
  for (int i = 0; i < 9; i++) out[i * 32 + lane] = i < 5 ? tiles[warp][i * 32 + lane] : r[i - 5];"""
    return Probe(name, body)


def ptx_probes():
    for k in (8, 16):
        yield mma((16, 8, k), "f16", "f16", "f16")
        yield mma((16, 8, k), "f16", "f16", "f32")
        yield mma((16, 8, k), "bf16", "bf16", "f32")
    yield mma((8, 8, 4), "f16", "f16", "f16", layouts="row.col")
    yield mma((8, 8, 4), "f16", "f16", "f32", layouts="col.row")
    yield mma((8, 8, 4), "f16", "f16", "f16", "f32", layouts="row.row")
    yield mma((8, 8, 4), "f16", "f16", "f16", layouts="col.col")
    yield from (mma((16, 8, k), "tf32", "tf32", "f32") for k in (4, 8))
    yield from (mma(shape, "f64", "f64", "f64") for shape in ((8, 8, 4), (16, 8, 4), (16, 8, 8), (16, 8, 16)))
    yield mma((8, 8, 16), "s8", "s8", "s32")
    yield mma((16, 8, 16), "u8", "s8", "s32", before=".satfinite")
    yield mma((16, 8, 32), "s8", "u8", "s32", after=".satfinite")
    yield mma((16, 8, 32), "u8", "u8", "s32")
    yield mma((8, 8, 32), "s4", "u4", "s32", before=".satfinite")
    yield mma((16, 8, 32), "u4", "u4", "s32")
    yield mma((16, 8, 64), "s4", "s4", "s32")
    yield mma((8, 8, 128), "b1", "b1", "s32", after=".xor.popc")
    yield mma((16, 8, 128), "b1", "b1", "s32", after=".and.popc")
    yield mma((16, 8, 256), "b1", "b1", "s32", after=".and.popc")
    yield mma((16, 8, 32), "e4m3", "e5m2", "f32")
    yield mma((16, 8, 32), "e5m2", "e4m3", "f16")
    yield mma((16, 8, 16), "e4m3", "e4m3", "f32")
    for case in itertools.product(("ldmatrix", "stmatrix"), (1, 2, 4), (False, True)):
        yield moved_matrices(*case)
    name = "movmatrix.sync.aligned.m8n8.trans.b16"
    yield Probe(name, f'asm volatile("{name} %0, %1;" : "=r"(out[lane]) : "r"(a[lane]));')


def wmma_probes():
    for shape in ((16, 16, 16), (32, 8, 16), (8, 32, 16)):
        yield wmma(shape, "f16", "f32")
        yield wmma(shape, "f16", "f16", layouts="col row col")
        yield wmma(shape, "bf16", "f32", layouts="col col col")
        yield wmma(shape, "s8", "s32", layouts="row row row")
        yield wmma(shape, "u8", "s32", layouts="col col col", call="mma_sync(fd, fa, fb, fc, true)")
    yield wmma((16, 16, 16), "f16", "f16", "f32", layouts="row row row")
    yield wmma((16, 16, 16), "f16", "f32", "f16")
    for layouts in ("row col row", "col row col"):
        yield wmma((16, 16, 8), "tf32", "f32", layouts=layouts)
        yield wmma((8, 8, 4), "f64", "f64", layouts=layouts)
    yield from (wmma((8, 8, 32), kind, "s32") for kind in ("s4", "u4"))
    for operation in ("XOR", "AND"):
        call = f"bmma_sync(fd, fa, fb, fc, wmma::experimental::bmmaBitOp{operation})"
        yield wmma((8, 8, 128), "b1", "s32", call=call)


PROBES = [*ptx_probes(), *wmma_probes()]
OPENING = """#include <cuda_runtime.h>
#include <mma.h>
#include "harness.h"
using namespace nvcuda;

template <class Fragment> __device__ void keep(unsigned *out, const Fragment &fragment) {
  unsigned words[sizeof fragment.x / 4];
  memcpy(words, fragment.x, sizeof words);
  for (int i = 0; i < sizeof words / 4; i++) out[i * 32] = words[i];
}
"""


def program(probes):
    kernels, runs = [], []
    for i, probe in enumerate(probes):
        formats = ("bits" if kind in ("b1", "s4", "u4", "s8", "u8") else kind for kind in probe.formats)
        kernels.append(f"__global__ void probe{i}(OPERANDS) {{\n  ENTER;\n  {probe.body}\n}}\n")
        runs.append(f'  run("{probe.name}", probe{i}, {", ".join(formats)});\n')
    return "".join([OPENING, *kernels, "int main() {\n", *runs, "}\n"])


if __name__ == "__main__":
    print(program(PROBES), end="")
