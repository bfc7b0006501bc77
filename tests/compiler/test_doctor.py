import re

from support.cli import WITH_ROCM, run_hipls, write_tree
from support.compiler import NO_TOOLKIT, compiling_editor


def doctor(folder, *flags, env=None):
    return run_hipls(
        "doctor", *flags, cwd=folder, env={"CUDA_PATH": NO_TOOLKIT, **(env or {})}
    ).stdout.decode()


def test_names_what_it_finds(tmp_path):
    database = '[{"directory": ".", "file": "a.cu", "command": "nvcc a.cu"}]'
    text = doctor(write_tree(tmp_path, {"build/compile_commands.json": database}), *WITH_ROCM)
    for pattern in (
        r"libclang +.*version \d+",
        "fits ROCm",
        r"ROCm +6\.4 in /",
        r"commands +1 in /",
        "gfx90a",
        "all work",
    ):
        assert re.search(pattern, text), text


def test_names_the_command_for_each_gap(tmp_path):
    text = doctor(tmp_path, env={"HIPLS_LIBCLANG": "/nonexistent/libclang.so"})
    for words in (
        "apt-get install libclang-",
        "apt-get install libamdhip64-dev",
        "CMAKE_EXPORT_COMPILE_COMMANDS",
    ):
        assert words in text
    assert "all work" not in text


def test_says_when_versions_do_not_fit(tmp_path):
    files = {
        "rocm/include/hip/hip_version.h": "#define HIP_VERSION_MAJOR 9\n#define HIP_VERSION_MINOR 1\n",
        "rocm/include/hip/hip_runtime.h": "int lanes = __builtin_of_a_later_clang();\n",
        "cuda/include/cuda_runtime.h": "",
        "cuda/include/cuda_runtime_api.h": "#define CUDART_VERSION 99010\n",
    }
    flags = ("--rocm-path", "rocm", "--rocm-version", "6.2", "--cuda-path", "cuda")
    text = doctor(write_tree(tmp_path, files), *flags)
    assert "cannot read HIP's headers" in text and "ports are for ROCm 6.2, but" in text
    assert "99.1 in" in text and "cannot read CUDA's headers" in text and "libhipblas-dev" in text


def test_the_editor_gets_the_same_text(tmp_path):
    with compiling_editor(tmp_path, rocm=False) as editor:
        assert editor.command("hipls.doctor")["text"] == doctor(tmp_path)
