"""A unit's answer is the same whether its first directives are precompiled or parsed."""

from pathlib import Path

import pytest
from support.cli import write_tree
from support.compiler import Verified
from support.paths import MAIN_ROCM
from support.workers import Recorder, ask, in_any_order

TYPES = "#include <hip/hip_version.h>\n"  # it counts as GPU code, and is quick to parse
CODE = "int code;\n"
RUNTIME = "#include <cuda_runtime.h>\n"
HOST_ONLY = "int host_only();\n"
CALLS_F = '#include "a.h"\n__global__ void k(int *p) { *p = f(); }\n'

# Each has the units' files, and the number of errors in each unit.
HOST_CASES = {
    "an include that only another unit has": (
        {"a.cpp": TYPES + "#include <regex.h>\n" + CODE + "regex_t x;\n",
         "b.cpp": TYPES + CODE + "regex_t x;\n"},
        [0, 1],
    ),
    "a macro that comes too late": (
        {"a.cpp": '#define ON\n#include "a.h"\n' + TYPES + CODE + "int y = x;\n",
         "b.cpp": '#include "a.h"\n#define ON\n' + TYPES + CODE + "int y = x;\n",
         "a.h": "#ifdef ON\nint x;\n#endif\n"},
        [0, 1],
    ),
    "an error in a header": ({"a.cpp": TYPES + '#include "a.h"\n' + CODE, "a.h": "int x = wrong;\n"}, [1]),
    "a warning in a header": (
        {"a.cpp": TYPES + '#include "a.h"\n' + CODE, "a.h": "inline int f(long x) { return x; }\n"},
        [0],
    ),
    "a header without a guard": (
        {"a.cpp": '#include "a.h"\n' + TYPES + CODE,
         "b.cpp": '#include "a.h"\n' + TYPES + CODE + '#include "a.h"\n',
         "a.h": "int x = 1;\n"},
        [0, 1],
    ),
    "pragma once, also by another path": (
        {"a.cpp": '#include "a.h"\n' + TYPES + CODE + '#include "a.h"\n#include "d/b.h"\n',
         "a.h": "#pragma once\nint x = 1;\n", "d/b.h": '#include "../a.h"\n'},
        [0],
    ),
    "notes, comments and skipped branches among the directives": (
        {"a.cpp": "\ufeff// é\r\n#define TWICE(x) \\\r\n  x /* a\r\n b */ + wrong\r\n#define N 1 // n\r\n"
                  "#if 0\r\n#include <absent.h>\r\n#else\r\n#include <stdio.h>\r\n#endif // x\r\n"
                  + TYPES + CODE + "#define N 2\nint y = TWICE(1);\n#if 0\n#endif\n"},
        [1],
    ),
    "headers of one name in two folders": (
        {"a/a.cpp": '#include "v.h"\n' + TYPES + CODE + "int y = x;\n", "a/v.h": "int x;\n",
         "b/b.cpp": '#include "v.h"\n' + TYPES + CODE + "int y = x;\n", "b/v.h": "int z;\n"},
        [0, 1],
    ),
    "a folder that shadows a standard header for one unit": (
        {"a/a.cpp": "#include <cerrno>\n" + TYPES + CODE + "int y = EDOM;\n", "a/compile_flags.txt": "-I.\n",
         "b/b.cpp": "#include <cerrno>\n" + TYPES + CODE + "int y = EDOM;\n", "b/compile_flags.txt": "-I.\n",
         "b/errno.h": ""},
        [0, 1],
    ),
    "an overload that comes after a template is used": (
        {"a.cpp": '#include "a.h"\n' + TYPES + CODE + "void h(S, long = 0);\n",
         "a.h": "struct S {};\nvoid h(S);\ntemplate <class T> void g(T t) { h(t); }\n"
                "inline void f() { g(S()); }\n"},
        [1],
    ),
    "a pushed macro": (
        {"a.cpp": '#include "a.h"\n' + TYPES + CODE + '#pragma pop_macro("N")\nint y = N;\n',
         "a.h": '#define N 1\n#pragma push_macro("N")\n#undef N\n'},
        [0],
    ),
    "a header whose guard is defined already": (
        {"a.cpp": '#define A_H\n#include "a.h"\n' + TYPES + CODE + "int y = x;\n",
         "a.h": '#ifndef A_H\n#define A_H\n#include "b.h"\n#pragma push_macro("N")\n#endif\n',
         "b.h": "int x;\n"},
        [1],
    ),
    "a header that is included back": (
        {"a.cpp": '#include "a.h"\n' + TYPES + CODE,
         "a.h": '#pragma once\n#include "b.h"\nstruct A {};\n#pragma push_macro("N")\n',
         "b.h": '#pragma once\n#include "a.h"\nA a;\n'},
        [1],
    ),
}  # fmt: skip

# Clang holds these errors back until a kernel uses the function.
GPU_CASES = {
    "a function for both sides": (
        {"a.cu": RUNTIME + CALLS_F,
         "a.h": HOST_ONLY + "__host__ __device__ inline int f() { return host_only(); }\n"},
        [1],
    ),
    "a constexpr function, after a header that can be precompiled": (
        {"a.cu": RUNTIME + CALLS_F, "b.h": HOST_ONLY,
         "a.h": '#pragma once\n#include "b.h"\nconstexpr int f(int x = 1) { return x ? host_only() : 0; }\n'},
        [1],
    ),
    "a lambda": (
        {"a.cu": RUNTIME + CALLS_F,
         "a.h": HOST_ONLY + "static const auto f =\n    [n = 1] { return n + host_only(); };\n"},
        [1],
    ),
    "a constexpr function of the standard library": (
        {"a.cu": RUNTIME + "#include <string_view>\n"
                 "__global__ void k(std::string_view v, int *p) { *p = v.substr(*p)[0]; }\n"},
        [1],
    ),
}  # fmt: skip


def requests_for(tmp_path, files, *flags):
    """The last request for each unit's first pass, in the order of the units' names."""
    recorder = Recorder(tmp_path / "requests")
    Verified(write_tree(tmp_path / "source", files), *flags, ".", env=recorder.env)
    requests = [each for each in recorder.take() if "--cuda-host-only" not in each["params"]["arguments"]]
    requests.sort(key=lambda each: len(each["params"]["files"]))
    by_path = {each["params"]["path"]: each for each in requests if each["method"] == "diagnostics"}
    return [by_path[path] for path in sorted(by_path)]


@pytest.mark.parametrize(
    "case", [*HOST_CASES, *(pytest.param(name, marks=pytest.mark.slow) for name in GPU_CASES)]
)
def test_the_answer_is_that_of_a_plain_parse(case, tmp_path):
    files, errors = {**HOST_CASES, **GPU_CASES}[case]
    requests = requests_for(tmp_path, files)
    # A layer is built when it is asked for the second time, which is now at the latest.
    answers = [ask(request) for request in requests]
    assert [sum(each["isError"] for each in answer["diagnostics"]) for answer in answers] == errors
    for request, answer in zip(requests, answers, strict=True):
        assert in_any_order(answer) == in_any_order(ask(request, layers=[]))


@pytest.mark.slow
def test_the_runtime_is_precompiled_ahead_of_the_headers_that_it_is_independent_of(rocm, tmp_path):
    headers = (
        "assert.h cassert math.h stdlib.h string.h algorithm cmath complex cstdint cstdio cstdlib limits new "
        "sstream stdint.h stdio.h string type_traits utility cuda_runtime.h cuda_runtime.h cstring"
    )
    body = 'memcpy(p, p + 1, 4); std::memset(p, 0, 4); assert(p); printf("%f", abs(sqrt(*p))); strlen(0);'
    text = "".join(f"#include <{name}>\n" for name in headers.split())
    files = {"a.cu": f"{text}__global__ void k(float *p) {{ {body} }}\n"}
    (request,) = requests_for(tmp_path, files, "--rocm-path", rocm.path)
    is_ahead = request["params"]["layers"][1]["text"] == "#include <hip/hip_runtime.h>\n"
    assert is_ahead == (rocm == MAIN_ROCM)
    assert in_any_order(ask(request, rocm.path)) == in_any_order(ask(request, rocm.path, layers=[]))


@pytest.mark.slow
def test_gpu_units_share_the_wrapper_the_runtime_and_their_own_header(tmp_path):
    text = RUNTIME + '#include "a.h"\n__global__ void k() {}\n'
    (request,) = requests_for(tmp_path, {"a.cu": text, "a.h": "#include <unistd.h>\n" + HOST_ONLY})
    for _ in range(2):
        ask(request, cache=str(tmp_path / "cache"))
    assert len(list(tmp_path.glob("cache/**/*.ast"))) == 3


def test_units_share_what_they_begin_with_although_their_folders_differ(tmp_path):
    files = {"common/shared.h": "#pragma once\nint shared;\n"}
    for name in "ab":
        files[f"{name}/{name}.cpp"] = f'{TYPES}#include "shared.h" // for {name}\n{CODE}int y = shared;\n'
        files[f"{name}/compile_flags.txt"] = "-I.\n-I../common\n"
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert Verified(write_tree(tmp_path / "source", files), "--jobs", "1", ".", env=env).score == (2, 2)
    assert len(list(tmp_path.glob("cache/**/*.ast"))) == 2


@pytest.mark.slow
def test_what_a_header_with_device_code_begins_with_is_precompiled(tmp_path):
    files = {
        "a.cu": RUNTIME + '#include "a.cuh"\n',
        "a.cuh": "#pragma once\n#include <map>\n__device__ int x;\n",
    }
    (request,) = requests_for(tmp_path, files)
    piece = request["params"]["layers"][-1]["pieces"][-1]
    assert Path(piece["path"]).name == "a.cuh"
    assert in_any_order(ask(request)) == in_any_order(ask(request, layers=[]))
