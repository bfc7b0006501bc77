"""Where flags come from, and which never reach the compiler."""

import json

import pytest
from support.cli import port, run_hipls, write_tree
from support.compiler import KERNEL, Verified, libclangs
from support.paths import BUILD

# Host code, which needs no precompiled header for each set of macros.
UNIT = '#include <cuda_runtime.h>\n#include "config.h"\nstatic_assert(RIGHT && LEVEL == 3, "");\n'
TREE = {
    "src/a.cpp": UNIT,
    "right one/config.h": "#define RIGHT 1\n",
    "src/near/config.h": "#define RIGHT 0\n",
}


def database(**entry):
    return json.dumps([{"directory": "..", "file": "src/a.cpp", **entry}])


SOURCES = {
    "joined from fragments": {
        "out/compile_commands.json": database(command="c++ '-Iright one' -DLEVEL=3").removesuffix("]")
        + ",\n]"
    },
    "command": {"build/compile_commands.json": database(command='g++ -I"right one" -D LEVEL=3 -c src/a.cpp')},
    "arguments": {
        "out/compile_commands.json": database(arguments=["c++", "-iquote", "right one", "-DLEVEL=3"])
    },
    "response file": {
        "cmake-build-debug/compile_commands.json": database(command="nvcc --options-file flags.rsp"),
        "flags.rsp": "--include-path=none,'right one'\n-Xcompiler -fPIC,-DLEVEL=3\n",
    },
    "neighbour": {
        "build/compile_commands.json": database(file="src/b.cpp", command="c++ '-Iright one' -DLEVEL=3")
    },
    "flag file": {"compile_flags.txt": "-I\nright one\n-DLEVEL=3\n"},
    "settings": {".hipls.json": '{"includePaths": ["right one"], "defines": ["LEVEL=3"]}'},
}


@pytest.mark.parametrize("source", SOURCES)
def test_flags_are_found(source, tmp_path):
    run = Verified(write_tree(tmp_path, {**TREE, ".git": "", **SOURCES[source]}), "src/a.cpp")
    assert (run.findings, run.score) == ([], (1, 1))


def test_build_folder_can_be_named(tmp_path):
    files = {
        **TREE,
        ".git": "",
        "elsewhere/compile_commands.json": SOURCES["command"]["build/compile_commands.json"],
    }
    assert Verified(write_tree(tmp_path, files), "src/a.cpp").score == (0, 1)
    assert Verified(tmp_path, "-p", "elsewhere", "src/a.cpp").score == (1, 1)


def test_a_header_borrows_the_flags_of_its_includer(tmp_path):
    files = {**TREE, ".git": "", **SOURCES["command"], "src/a.cpp": '#include "b.h"\n', "src/b.h": UNIT}
    assert Verified(write_tree(tmp_path, files), "src/b.h").score == (1, 1)


def test_include_folders_are_inferred_without_hiding_system_headers(tmp_path):
    files = {
        ".git": "",
        "app/a.cu": '#include <lib/api.h>\n#include "util.h"\n#include <math.h>\n' + KERNEL,
        "include/lib/api.h": "cudaStream_t stream;\n",
        "common/util.h": "",
        "common/math.h": "#error the project's\n",
    }
    assert Verified(write_tree(tmp_path, files), "app/a.cu").score == (1, 1)


def test_nvidias_include_folder_does_not_serve_the_hip_parse(tmp_path):
    files = {
        "cuda/include/crt/host_defines.h": "",
        "cuda/include/only_nvidia.h": "",
        "project/a.cpp": "#include <cuda_runtime.h>\n#include <only_nvidia.h>\n",
        "project/compile_flags.txt": "-I../cuda/include\n",
    }
    assert Verified(write_tree(tmp_path, files) / "project").places == [("a.cpp", 2, "missing-header")]


def test_flags_that_write_or_load_are_dropped(tmp_path):
    risky = "-MD -MF deps.d -o a.o -save-temps -ftime-trace -Xclang -load -Xclang ./a.so -fplugin=./a.so"
    command = f"c++ {risky} -fmodules -fmodules-cache-path=modules --serialize-diagnostics a.dia -Wp,-MD,wp.d"
    entry = [{"directory": str(tmp_path), "file": "a.cpp", "command": command}]
    write_tree(tmp_path, {"a.cpp": "#include <cuda_runtime.h>\n", "compile_commands.json": json.dumps(entry)})
    recorder = tmp_path / "worker"
    recorder.write_text(f'#!/bin/sh\ntee {tmp_path}/sent | "$REAL" "$@"\n')
    recorder.chmod(0o755)
    assert Verified(
        tmp_path, env={"HIPLS_CLANG": str(recorder), "REAL": str(BUILD / "hipls-clang")}
    ).score == (1, 1)
    sent = (tmp_path / "sent").read_text()
    assert "-ferror-limit" in sent
    assert not [word for word in command.split()[1:] if f'"{word}"' in sent]


def test_rocms_libclang_is_preferred_unless_a_workspace_names_it(tmp_path):
    library, own = next(iter(libclangs().values())), tmp_path / "rocm/llvm/lib/libclang.so"
    write_tree(tmp_path, {".hipls.json": '{"rocmPath": "rocm"}', "rocm/include/hip/hip_runtime.h": ""})
    own.parent.mkdir(parents=True)
    own.symlink_to(library)
    assert str(own) not in run_hipls("doctor", cwd=tmp_path).stdout.decode()
    assert str(own) in run_hipls("doctor", cwd=tmp_path, env={"ROCM_PATH": "rocm"}).stdout.decode()


def test_the_rules_too_follow_the_compile_commands(tmp_path):
    files = {
        ".git": "",
        "src/a.cu": '#include "config.h"\nvoid f() { cudaFree(1); }\n',
        "src/near/config.h": "",
        "right one/config.h": "void cudaFree(int slot);\n",
    }
    assert "hipFree" in port(write_tree(tmp_path, files) / "src/a.cu")
    write_tree(
        tmp_path, {"build/compile_commands.json": database(file="src/a.cu", command="nvcc '-Iright one'")}
    )
    assert "hipFree" not in port(tmp_path / "src/a.cu")
