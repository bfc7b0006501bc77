"""Each known cause is explained on its line, and its quick fix makes the unit parse."""

import pytest
from support.cli import write_tree
from support.compiler import KERNEL, compiler_diagnostics, compiling_editor, parse_state

RUNTIME = "#include <cuda_runtime.h>\n"
LIBRARY = "template <class T, int N> struct Array { T items[N]; };\n"

# The files, the text on the finding's line, its code, words of its message, and the start of the fix's title.
CASES = {
    "fix-it": (
        {"a.cu": KERNEL + "int f() { cudaFree(0); return 1 }\n"},
        "return 1",
        "hip-compile",
        "expected ';'",
        "Insert",
    ),
    "typo": (
        {"a.cu": KERNEL + "int counter;\nint f() { return countr; }\n"},
        "countr",
        "hip-compile",
        "did you mean",
        "Replace 'countr' with 'counter'",
    ),
    "calloc": (
        {"a.cu": KERNEL + "void f(int n) {\n  float *p = calloc(n, sizeof(cudaError_t));\n}\n"},
        "calloc",
        "void-pointer",
        "needs a cast",
        "Cast to float *",
    ),
    "assigned void pointer": (
        {"a.cu": KERNEL + "typedef int *Ints;\nvoid f(Ints p, void *a, void *b) {\n  p = a ? a : b;\n}\n"},
        "p = a",
        "void-pointer",
        "needs a cast",
        "Cast to Ints",
    ),
    "flag clobbers parameter": (
        {
            "a.cu": RUNTIME + "#include <vendor.h>\n",
            "../outside/vendor.h": LIBRARY.replace("N", "ROWS"),
            "compile_flags.txt": "-isystem../outside\n-DROWS=64\n",
        },
        "vendor.h",
        "macro-clash",
        "The flag -DROWS",
        "Hide ROWS",
    ),
    "macro clobbers parameter": (
        {
            "a.cu": RUNTIME + "#define N 64\n#include <vendor.h>\nint a[N];\n",
            "../outside/vendor.h": LIBRARY,
            "compile_flags.txt": "-isystem../outside\n",
        },
        "vendor.h",
        "macro-clash",
        "The macro N of a.cu",
        "Hide N",
    ),
    "missing -D": (
        {
            "a.cu": RUNTIME + '#include "b.h"\nint a = helper();\nint b = LIMIT;\n',
            "b.h": "#if defined(WITH_GPU) && !defined(SLOW)\nint helper();\n#define LIMIT 4\n#endif\n",
        },
        "helper",
        "missing-define",
        "-DWITH_GPU",
        "Add WITH_GPU",
    ),
    "#error asks for a -D": (
        {
            "a.cu": RUNTIME + "#ifndef WITH_GPU\n#error no backend\n#endif\n",
            ".hipls.json": '{ // ours\n "defines": [] }',
        },
        "#error",
        "missing-define",
        "-DWITH_GPU",
        "Add WITH_GPU",
    ),
    "missing folder": (
        {
            "a.cu": RUNTIME + '#include "b.h"\nB b;\n',
            "lib/b.h": "struct B {};\n",
            ".hipls.json": '{"includePaths": ["x"]}',
        },
        "b.h",
        "missing-header",
        "lack -Ilib",
        "Add lib",
    ),
    "template keyword": (
        {
            "a.cu": RUNTIME + '#include "old.h"\n',
            "old.h": "template <class T> void f(T t) { T::template call(t); }\n",
        },
        "old.h",
        "old-template",
        "keyword",
        "Remove `template`",
    ),
    "member of an unused template": (
        {
            "a.cu": RUNTIME
            + "template <class T> struct Box {\n  T value;\n  void set(T t) { this->other = t; }\n};\n"
        },
        "this->other",
        "old-template",
        "nothing instantiates it",
        None,
    ),
    "merged overloads": (
        {
            "a.cu": RUNTIME + '#include <cuda.h>\n#include "b.h"\nvoid check(CUresult status) {}\n',
            "b.h": "inline void check(cudaError_t status) {}\n",
        },
        "CUresult",
        "merged-names",
        "cudaError_t and CUresult become one",
        "Keep this overload",
    ),
    "merged labels": (
        {
            "a.cu": RUNTIME
            + "#include <cuda.h>\nint f(int e) {\n  switch (e) {\n  case (cudaSuccess): return 1;\n"
            "  case (CUDA_SUCCESS): return 1;\n  }\n  return 0;\n}\n"
        },
        "CUDA_SUCCESS",
        "merged-names",
        "become one",
        "Keep this label",
    ),
    "shadowed header": (
        {"a.cu": KERNEL, "src/limits.h": "struct Limits { Bound low; };\n", "compile_flags.txt": "-Isrc\n"},
        "kernel",
        "shadowed-header",
        "src/limits.h shadows",
        None,
    ),
    "narrowed mask": (
        {
            "a.cu": '#include <hip/hip_runtime.h>\n#include "b.h"\n'
            "__device__ void f() {\n  keep(__ballot(1));\n}\n",
            "b.h": "__device__ void keep(unsigned lanes);\n",
        },
        "keep(",
        "narrowed-mask",
        "64 lanes",
        None,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_cause_is_explained_and_fixed(name, tmp_path):
    files, needle, code, words, title = CASES[name]
    folder = tmp_path / "project"
    folder.mkdir()
    write_tree(folder, files)
    # The rules know some of these too; here it is the compiler's turn.
    skipped = ["strict-clang", "wave-size", "case-label"]
    with compiling_editor(folder, options={"skip": skipped}) as editor:
        uri = editor.open(folder / "a.cu")
        (found,) = compiler_diagnostics(editor, uri)
        assert (found["code"], found["range"]["start"]["line"]) == (
            code,
            editor.position(uri, needle)["line"],
        )
        assert words in found["message"]
        if title:
            params = {"textDocument": {"uri": uri}, "range": found["range"], "context": {"diagnostics": []}}
            (fix,) = [
                each
                for each in editor.request("textDocument/codeAction", params)
                if each["title"].startswith(title)
            ]
            editor.run(fix)
            assert parse_state(editor, uri) == "clean", compiler_diagnostics(editor, uri)
