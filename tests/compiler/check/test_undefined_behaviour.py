"""Clang's warnings of undefined behaviour are shown, and repaired where one edit is right."""

import pytest
from support.cli import WITH_ROCM, run_hipls, write_tree
from support.compiler import Verified, compiler_diagnostics, compiling_editor
from support.lsp_samples import titled
from support.text import assert_has_in_order

pytestmark = pytest.mark.slow

CODES = ("missing-return", "unset-local", "dead-reference", "array-overrun")
# A comment names the rule that reports its line, and says whether that outlives the default port.
FILES = {
    "compile_flags.txt": "-Wno-return-type\n-Wno-uninitialized\n",
    "shapes.cuh": """#pragma once
typedef float real;
struct Pair {
  real a, b;
  __device__ Pair &operator+=(const Pair &other) { a += other.a; } // missing-return
};
template <class T> __device__ T twice(T &x) {
  x *= 2;
} // missing-return
struct Same {
  __device__ const real &operator()(real x) const { return x; } // dead-reference
};
__device__ inline real *scratch() { real room[2] = {}; return room; } // dead-reference stays
""",
    "main.cu": """#include <cassert>
#include <cstdio>
#include <cstdlib>
#include "shapes.cuh"
#define NEVER() assert(false)
#define STEP(name) __device__ int name(int &x) { x++; }
STEP(advance) // missing-return stays
__device__ bool halve(float &x) { x /= 2; } // missing-return
__device__ int sign(int x) { if (x > 0) return 1; if (x < 0) return -1; } // missing-return stays
__device__ int pick(int x) { if (x) return 1; NEVER(); }
__device__ int quiet(int x) { if (x) return 1; } // hipls-ignore
#define CHECK(ok) do { if (!(ok)) exit(1); } while (0)
static void usage() { puts("usage"); exit(1); }
void fatal(const char *why);
int parse(int count) { int rows; if (count == 2) rows = 1; else usage(); return rows; }
int choose(int kind) { int n; switch (kind) { case 0: n = 1; break; default: fatal("kind"); } return n; }
int checked(int n) { int rows; if (n) rows = 1; else CHECK(n); return rows; } // unset-local stays
__global__ void run(float *p, int n) {
  real sum;
  for (int i = 0; i < n; i++) sum += p[i]; // unset-local
  float limit;
  if (n) limit = 3; // unset-local stays
  float product;
  product *= p[0]; // unset-local stays
  __shared__ float tile[4];
  tile[4] = sum + limit + product; // array-overrun stays
  halve(p[0]);
  twice(p[1]);
  p[2] = sign(n) + pick(n) + Same()(p[3]);
}
""",
    "host.cpp": "#include <cuda_runtime.h>\nint release(void *p) { cudaFree(p); }\n",
}


def marked(tree, ending=""):
    return sorted(
        (name, number, code)
        for name in FILES
        for number, line in enumerate((tree / name).read_text().splitlines(), 1)
        for code in CODES
        if f"// {code}{ending}" in line
    )


def reported(tree):
    run = Verified(tree)
    assert run.score == (2, 2)
    found = [each for each in run.all if each["code"] in CODES]
    assert {each["severity"] for each in found} == {"warning"}
    return sorted((each["file"].removeprefix("./"), each["line"], each["code"]) for each in found)


def test_each_is_reported_and_then_repaired_or_kept(tmp_path):
    tree = write_tree(tmp_path, FILES)
    assert reported(tree) == marked(tree)
    done = run_hipls("port", "--write", "--no-backup", *WITH_ROCM, "--arch", "gfx90a", ".", cwd=tree)
    assert done.stderr.decode().count("[missing-return]") == 2
    assert_has_in_order(
        (tree / "shapes.cuh").read_text() + (tree / "main.cu").read_text(),
        [
            "a += other.a; return *this; }",
            "  return {};",
            "const real operator()",
            "x /= 2; return false; }",
            "real sum = {};",
            "float limit;",
            "float product;",
        ],
    )
    assert reported(tree) == marked(tree, " stays")


def test_the_editor_shows_it_on_the_cuda_line_with_a_quick_fix(tmp_path):
    text = "__device__ bool halve(float &x) { x /= 2; }\nvoid release(void *p) { cudaFree(p); }\n"
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cu", text)
        (warning,) = compiler_diagnostics(editor, uri)
        assert (warning["code"], warning["severity"]) == ("missing-return", 2)
        editor.run(titled(editor.actions(uri, "}"), "Return false"))
        assert editor.texts[uri] == text.replace("2; }", "2; return false; }")
