"""The HIP preview while editing."""

import json

from support.cli import write_tree
from support.compiler import (
    COMPILER_CODES,
    KERNEL,
    OWN_NAME,
    compiler_diagnostics,
    compiling_editor,
    parse_state,
)


def lines_of(diagnostics):
    return [each["range"]["start"]["line"] for each in diagnostics if each.get("code") in COMPILER_CODES]


def messages(editor):
    return [each["message"] for each in editor.params_of("window/showMessage")]


def test_errors_come_follow_edits_without_flicker_and_go(tmp_path):
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cu", KERNEL + "void f() { /* é😀 */ cudaFree(unknown); }\n")
        assert lines_of(editor.diagnostics(uri)) == [], "the rules do not wait for the compiler"
        (error,) = [each for each in editor.diagnostics(uri, lines_of) if each["code"] == "hip-compile"]
        assert error["range"] == editor.range(uri, "unknown") and "after porting" in error["message"]

        seen = len(editor.params_of("textDocument/publishDiagnostics"))
        editor.replace(uri, "void f", "\nvoid f")
        assert parse_state(editor, uri) == "errors"
        later = editor.params_of("textDocument/publishDiagnostics")[seen:]
        assert later and all(lines_of(each["diagnostics"]) == [2] for each in later)

        editor.replace(uri, "unknown", "0")
        assert parse_state(editor, uri) == "clean"
        (lens,) = editor.request("textDocument/codeLens", {"textDocument": {"uri": uri}})
        assert lens["command"]["title"].endswith("; Clang finds no errors in the port")


def test_an_unsaved_header_counts_and_its_error_shows_the_way(tmp_path):
    write_tree(
        tmp_path, {"a.cu": KERNEL + '#include "b.h"\n', "b.h": '#include "c.h"\n', "c.h": "cudaEvent_t e;\n"}
    )
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cu")
        assert parse_state(editor, uri) == "clean"
        header = editor.open(tmp_path / "c.h")
        editor.replace(header, "e;", "e;\nint x = wrong;")
        assert lines_of(editor.diagnostics(header, lines_of)) == [1]
        (error,) = [each for each in editor.diagnostics(uri, lines_of) if each["code"] == "hip-compile"]
        assert error["range"] == editor.range(uri, '"b.h"')
        way = [
            (each["location"]["uri"], each["location"]["range"]["start"]["line"])
            for each in error["relatedInformation"]
        ]
        assert way == [(header, 1), ((tmp_path / "b.h").as_uri(), 0)]
        editor.close(header)
        editor.diagnostics(uri, lambda found: not lines_of(found))


def test_hip_files_get_the_compilers_own_words(tmp_path):
    text = (
        "#include <hip/hip_runtime.h>\nint f() { hipFree(0); }\nint x = wrong;\n#ifdef OFF\nint y;\n#endif\n"
    )
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.hip", text)
        found = compiler_diagnostics(editor, uri)
        assert [(each["severity"], each["message"][:17]) for each in found] == [
            (2, "non-void function"),
            (1, "use of undeclared"),
        ]
        (inactive,) = editor.request("hipls/parse", {"textDocument": {"uri": uri}})["inactive"]
        assert (inactive["start"]["line"], inactive["end"]["line"]) == (3, 5)


def test_flags_are_reloaded(tmp_path):
    write_tree(tmp_path, {"a.cpp": "#include <cuda_runtime.h>\nint a = depth_of_field;\n"})
    command = [{"directory": str(tmp_path), "file": "a.cpp", "command": "c++ -Ddepth_of_field=1"}]
    with compiling_editor(tmp_path) as editor:
        uri = editor.open(tmp_path / "a.cpp", language="cpp")
        editor.diagnostics(uri, lines_of)
        for name, text in (
            ("compile_flags.txt", "-Ddepth_of_field=1\n"),
            ("compile_flags.txt", ""),
            ("compile_commands.json", json.dumps(command)),
        ):
            write_tree(tmp_path, {name: text})
            editor.notify(
                "workspace/didChangeWatchedFiles",
                {"changes": [{"uri": (tmp_path / name).as_uri(), "type": 2}]},
            )
            editor.diagnostics(uri, lambda found, has_flag=bool(text): has_flag != bool(lines_of(found)))


def test_ownership_needs_no_toolkit_at_all(tmp_path):
    with compiling_editor(tmp_path, rocm=False) as editor:
        uri = editor.open(tmp_path / "a.cu", OWN_NAME)
        found = editor.diagnostics(uri, lines_of)
        assert [each["code"] for each in found if each["range"]["start"]["line"] == 3] == ["own-name"]
        editor.command("hipls.portFile", {"uri": uri, "verify": True})
        assert "{ cudaFree(1); }" in editor.texts[uri] and "{ hipFree(p); }" in editor.texts[uri]


def test_says_once_what_the_preview_lacks(tmp_path):
    for rocm, env, words in (
        (False, {}, "hipls-fetch-headers"),
        (True, {"HIPLS_LIBCLANG": "/nonexistent"}, "libclang"),
    ):
        with compiling_editor(tmp_path, rocm=rocm, env=env) as editor:
            for name in ("a.cu", "b.cu"):
                uri = editor.open(tmp_path / name, KERNEL + "void f() { cudaFree(0); }\n")
                assert parse_state(editor, uri) == "unchecked"
                assert "cuda-api" in [each["code"] for each in editor.diagnostics(uri)]
            assert sum(words in message for message in messages(editor)) == 1


def test_preview_can_be_switched_off_and_plain_code_is_left_alone(tmp_path):
    for name, text, options in (("a.cu", KERNEL, {"preview": False}), ("a.c", "", {})):
        with compiling_editor(tmp_path, options=options) as editor:
            uri = editor.open(tmp_path / name, text + "int x = wrong;\n")
            assert parse_state(editor, uri) == "unchecked"
            assert compiler_diagnostics(editor, uri) == [] and messages(editor) == []


def test_no_false_errors_from_reading_a_file_in_the_wrong_way(tmp_path):
    files = {
        "a.cpp": '#include <hip/hip_runtime.h>\n#include "kernels.h"\n',
        "kernels.h": '__global__ void k(float *p) {\n#include "body.inl"\n}\n',
        "body.inl": "p[threadIdx.x] = 0;\n",
    }
    with compiling_editor(write_tree(tmp_path, files)) as editor:
        assert parse_state(editor, editor.open(tmp_path / "a.cpp", language="cpp")) == "clean"
        assert parse_state(editor, editor.open(tmp_path / "body.inl")) == "unchecked"
