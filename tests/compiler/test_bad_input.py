"""Bad input gives one finding on its cause, and the rules' findings stay."""

import pytest
from support.cli import write_tree
from support.compiler import KERNEL, Verified

CALL = "void f(void *p) { cudaFree(p); }\n"
SLOW_CONSTANT = """
constexpr long spin(long n) { long sum = 0; for (long i = 0; i < 200000; i++) sum += i ^ n; return sum; }
template <long N, int Depth> struct Bomb {
  static constexpr long value = spin(N) + Bomb<2 * N, Depth - 1>::value + Bomb<2 * N + 1, Depth - 1>::value;
};
template <long N> struct Bomb<N, 0> { static constexpr long value = 1; };
long x = Bomb<1, 40>::value;
"""
WIDE_MACRO = (
    "#define M0 1,\n" + "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40)) + "int a[] = {M40};\n"
)

CASES = {
    "missing header": (
        {"a.cu": '#include "gone.h"\nGone a; Gone b;\nint c = gone();\n'},
        "missing-header",
        "gone.h",
    ),
    "include cycle": (
        {"a.cu": '#include "b.h"\n', "b.h": '#include "c.h"\nint b;\n', "c.h": '#include "b.h"\nint c;\n'},
        "hip-compile",
        "cycle",
    ),
    "endless template": (
        {"a.cu": "template <int N> struct A { enum { v = A<N + 1>::v }; };\nint x = A<0>::v;\n"},
        "hip-compile",
        "maximum depth",
    ),
    "template bomb": ({"a.cu": SLOW_CONSTANT, ".hipls.json": '{"timeLimit": 3}'}, "parse-limit", "timeLimit"),
    "macro bomb": (
        {"a.cu": WIDE_MACRO, ".hipls.json": '{"memoryBudget": 512}'},
        "parse-limit",
        "memoryBudget",
    ),
    "crash": ({"a.cu": "#pragma clang __debug crash\n"}, "parse-limit", "crashed"),
    "broken database": ({"a.cu": "", "compile_commands.json": '[{"file": '}, "compile-flags", "json:1:"),
    "database of another shape": (
        {"a.cu": "", "build/compile_commands.json": "[3]"},
        "compile-flags",
        "entry 1",
    ),
    "missing response file": (
        {
            "a.cu": "",
            "compile_commands.json": '[{"directory": ".", "file": "a.cu", "command": "nvcc @gone.rsp"}]',
        },
        "compile-flags",
        "gone.rsp",
    ),
}
COSTLY = ("template bomb", "macro bomb")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in COSTLY)) for name in CASES]
)
def test_one_finding_names_the_cause(name, tmp_path):
    files, code, words = CASES[name]
    run = Verified(write_tree(tmp_path, {**files, "a.cu": KERNEL + files["a.cu"] + CALL}), "a.cu")
    assert [each["code"] for each in run.findings] == [code]
    assert words in run.findings[0]["message"]
    assert "cuda-api" in [each["code"] for each in run.all]
