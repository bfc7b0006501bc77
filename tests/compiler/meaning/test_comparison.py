"""The comparison of the original's meaning with the port's.

`// CODE` marks each line that must be reported, and `// CODE with CUDA` one that takes CUDA's headers.
"""

import re
from pathlib import Path

import pytest
from support.cli import WITH_ROCM, run_hipls, write_tree
from support.compiler import NO_TOOLKIT, Verified, compiling_editor, parse_state
from support.hip import assert_compiles
from support.paths import CUDA_PATH
from support.text import assert_has_in_order

pytestmark = pytest.mark.slow

CODES = re.compile(r"changed-\w+|enumerator-number|record-layout")
FILES = {
    # That rule knows a few signs with no compiler, and would leave nothing to find.
    ".hipls.json": '{"skip": ["result-sign"]}',
    "main.cu": """#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <stdio.h>
#include <type_traits>
#include "generic.cuh"
#include "plain.h"
struct Plan { cublasOperation_t op() const { return CUBLAS_OP_T; } };
#define PICK(t) ((t) ? 1 : 2)
int enumerators(Plan plan, bool wanted) {
  auto op = plan.op();
  auto flag = wanted;
  auto mine = (decltype(op))flag; // enumerator-number
  if (plan.op()) // enumerator-number
    return PICK(op); // enumerator-number
  if (mine == op || op != CUBLAS_OP_N) return leading(op, 1, 2);
  return op == 1; // enumerator-number
}

struct Base { int id; };
struct Body : Base { double4 place; }; // record-layout
struct Outer { int n; Inner inner; };
struct alignas(32) Meant : Base { double4 place; };
struct Even : Inner { double4 place; }; struct Wide : Base { double4_32a place; };
Tagged<double4> tagged;
Tagged<float4> narrow;
void save(FILE *file, cudaDeviceProp *properties, float4 *colour) {
  fwrite(properties, sizeof *properties, 1, file); // record-layout with CUDA
  fwrite(colour, sizeof *colour, 1, file);
}

__device__ int width(int) { return 1; }
__device__ int width(unsigned) { return 2; }
#define SPARE(a) (__fns(a, 0, 1) - 8) / 2 // changed-type
__global__ void calls(int *out, int n, unsigned u) {
  out[0] = __fns(n, 0, 1) - 3 < 5; // changed-type
  out[1] = __fns(n, 0, 1) - 3;
  out[2] = (__fns(n, 0, 1) - u) / 2;
  out[3] = __mul24(n, n) - 3 < 5 || threadIdx.x - 1 < n;
  out[4] = SPARE(n) + is_short(n);
  out[5] = width(__fns(n, 0, 1)); // changed-overload with CUDA
  out[6] = width(__mul24(n, n)) + sqrtf(0.1 * n);
}

constexpr bool kIsPlain = std::is_aggregate<float2>::value; // changed-constant with CUDA
constexpr bool kIsClass = std::is_class<float2>::value;
constexpr int kBytes = sizeof(cudaDeviceProp), kOperation = CUBLAS_OP_T;

#ifdef __CUDA_FP16_HPP__ // changed-branch with CUDA
const int kHalf = 2;
#else
const int kHalf = 4;
#endif
#ifdef __CUDA_FP8_HPP__
const int kQuarter = 1;
#endif
""",
    "generic.cuh": """#pragma once
template <class Op> int leading(Op op, int a, int b) { return op ? a : b; } // enumerator-number
template <class T> struct Tagged { int tag; T value; }; // record-layout
template <class T> __device__ bool is_short(T n) { return __fns(n, 0, 1) - 1 < 9; } // changed-type
""",
    "plain.h": """#pragma once
#include <vector_types.h>
struct Inner { double4 a, b; }; // record-layout
""",
}


def marked(with_cuda):
    return {
        (name, number, found[1])
        for name, text in FILES.items()
        for number, line in enumerate(text.splitlines(), 1)
        if (found := re.search(r"// ([a-z-]+)( with CUDA)?$", line)) and (with_cuda or not found[2])
    }


def reported(folder, toolkit, *arguments, **more):
    run = Verified(folder, "--cuda-path", toolkit, *arguments, ".", **more)
    assert run.score[0] == run.score[1]
    return {(Path(f["file"]).name, f["line"], f["code"]) for f in run.all if CODES.fullmatch(f["code"])}


@pytest.mark.parametrize("toolkit", [CUDA_PATH, NO_TOOLKIT], ids=["with CUDA", "from the tables"])
def test_each_difference_is_reported_on_its_line(toolkit, tmp_path):
    assert reported(write_tree(tmp_path, FILES), toolkit) == marked(toolkit == CUDA_PATH)


def test_the_default_port_repairs_what_suits_every_use(tmp_path):
    write_tree(tmp_path, FILES)
    flags = [*WITH_ROCM, "--cuda-path", CUDA_PATH, "--arch", "gfx90a"]
    said = run_hipls("port", "--write", "--no-backup", *flags, ".", cwd=tmp_path).stderr.decode()
    assert_has_in_order(
        "".join((tmp_path / name).read_text() for name in FILES),
        [
            "(decltype(op))(flag ? HIPBLAS_OP_T : HIPBLAS_OP_N);",
            "if (plan.op() != HIPBLAS_OP_N)",
            "return op == HIPBLAS_OP_T;",
            "struct Body : Base { hipls_double4 place; };",
            "#define SPARE(a) ((unsigned)__fns(a, 0, 1) - 8) / 2",
            "out[0] = (unsigned)__fns(n, 0, 1) - 3 < 5;",
            "out[5] = width((unsigned)__fns(n, 0, 1));",
            "#ifdef __CUDA_FP16_HPP__",
            "{ return op ? a : b; }",
            "return (unsigned)__fns(n, 0, 1) - 1 < 9;",
            "struct Inner { hipls_double4 a, b; };",
        ],
    )
    assert re.search(r"generic.cuh:\d+:\d+: warning: .*\[enumerator-number\]", said), said
    assert "CUDA takes this branch, but HIP takes the #else" in said and "[changed-type]" not in said
    assert_compiles(tmp_path / "main.cu", gpus=("gfx90a",))


def test_the_original_is_parsed_once_and_only_if_the_tables_cannot_tell(tmp_path):
    cache = tmp_path / "cache"
    folder = write_tree(tmp_path / "tree", {"a.cpp": "#include <cuda_runtime.h>\nfloat2 origin;\n"})

    def answers_after(toolkit):
        reported(folder, toolkit, env={"XDG_CACHE_HOME": str(cache)})
        return {path: path.stat().st_ino for path in cache.glob("hipls/answers/**/*") if path.is_file()}

    assert answers_after(NO_TOOLKIT) == answers_after(CUDA_PATH) != {}
    with (folder / "a.cpp").open("a") as file:
        file.write("#ifdef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__\nint inside;\n#endif\n")
    without = answers_after(NO_TOOLKIT)
    first = answers_after(CUDA_PATH)
    assert len(first) == len(without) + 1 and answers_after(CUDA_PATH) == first


def test_an_editor_shows_them_with_their_quick_fixes(tmp_path):
    write_tree(tmp_path, FILES)
    with compiling_editor(tmp_path, cuda=True, options={"arch": ["gfx90a"]}) as editor:
        uri = editor.open(tmp_path / "main.cu")
        parse_state(editor, uri)
        items = editor.request("textDocument/diagnostic", {"textDocument": {"uri": uri}})["items"]
        shown = [each for each in items if CODES.fullmatch(each["code"])]
        (layout,) = (each for each in shown if "Body" in each["message"])
        query = {"textDocument": {"uri": uri}, "range": layout["range"], "context": {"diagnostics": [layout]}}
        actions = editor.request("textDocument/codeAction", query)
        (fix,) = (action for action in actions if "hipls_double4" in action["title"])
        fix = editor.request("codeAction/resolve", fix)
    in_templates = {("main.cu", 15, "enumerator-number"), ("main.cu", 39, "changed-type")}
    assert {("main.cu", each["range"]["start"]["line"] + 1, each["code"]) for each in shown} == {
        each for each in marked(with_cuda=True) if each[0] == "main.cu"
    } | in_templates
    assert "`width(unsigned)` of main.cu, but in HIP it calls `width(int)`" in str(shown)
    assert "typedef double4 hipls_double4" in str(fix["edit"])
