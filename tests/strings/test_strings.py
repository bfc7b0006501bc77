"""Kernels in C++ and Python strings: the ported program is run, and hipRTC compiles what it passes."""

import ast
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.cli import WITH_ROCM, check, port, run_hipls, write_tree
from support.lsp_client import Editor
from support.paths import ROCM_PATH, SYSROOT

HERE = Path(__file__).parent
SHUFFLE = "__global__ void k(int *x) { *x = __shfl_sync(~0u, *x, 0); }"
NVRTC = "#include <hip/hip_runtime.h>\n#include <hip/hiprtc.h>\nauto create = hiprtcCreateProgram;\n"
CUPY = "from cupy import RawKernel\n"


def ported(folder, name, text, *flags):
    path = write_tree(folder, {name: text}) / name
    path.write_text(once := port(path, *WITH_ROCM, *flags))
    assert port(path, *WITH_ROCM, *flags) == once
    return once


def found(folder, name, text):
    """The code and the text of each finding."""
    lines = text.splitlines()
    return [
        (each["code"], lines[each["line"] - 1][each["column"] - 1 : each["endColumn"] - 1])
        for each in check(*WITH_ROCM, write_tree(folder, {name: text}) / name)
    ]


@pytest.fixture(scope="module")
def hiprtc(tmp_path_factory):
    """Compiles a text, and returns the log of a failure. hipRTC needs the C library that hipcc has."""
    folder = tmp_path_factory.mktemp("hiprtc")
    (libraries,) = {path.parent for path in ROCM_PATH.glob("lib/*/libhiprtc.so")}
    loader = next(SYSROOT.glob("hipcc/usr/lib/*/ld-linux*"))
    flags = ["-D__HIP_PLATFORM_AMD__", f"-I{ROCM_PATH}/include", f"-L{libraries}", "-lhiprtc"]
    program = folder / "compile"
    subprocess.run(
        ["cc", HERE / "hiprtc_compile.c", *flags, "-Wl,--allow-shlib-undefined", "-o", program], check=True
    )

    def errors(text, options):
        (folder / "text").write_text(text)
        command = [loader, "--library-path", f"{loader.parent}:{libraries}", program, folder / "text"]
        done = subprocess.run([*command, "--offload-arch=gfx90a", *options], capture_output=True, text=True)
        return done.returncode and f"exit {done.returncode}: {done.stdout}{done.stderr}"

    return errors


def given_to_cupy(script, monkeypatch):
    texts, all_options = [], []

    def note(code, name=None, options=()):
        texts.append(code)
        all_options.extend(options)

    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(RawKernel=note, RawModule=note))
    exec(script, {})
    return texts, all_options


@pytest.mark.slow
def test_hiprtc_compiles_what_a_ported_script_gives_cupy(tmp_path, hiprtc, monkeypatch):
    script = (HERE / "programs/cupy.py.txt").read_text()
    texts, options = given_to_cupy(script, monkeypatch)
    assert hiprtc(texts[1], []) and hiprtc("__global__ void k() {}", options)
    texts, options = given_to_cupy(ported(tmp_path, "k.py", script), monkeypatch)
    assert len(texts) == 6 and all("#define HIPLS_SUPPORT_" in text for text in texts)
    assert 'printf("%d\\n", 1);' in texts[1] and "threadIdx.x % 2" in texts[3]
    assert not hiprtc("\n".join(texts), options)
    assert check(*WITH_ROCM, tmp_path) == []


@pytest.mark.slow
def test_hiprtc_compiles_the_strings_of_a_ported_program(tmp_path, hiprtc):
    main = """#include <iostream>
int main() {
  for (const char *option : options) std::cout << option << "\\n";
  std::cout << "\\f" << raw << "\\n" << lines << IN_MACRO "\\n" << joined("float");
}"""
    text = ported(tmp_path, "a.cpp", (HERE / "programs/nvrtc.cpp.txt").read_text())
    (tmp_path / "main.cpp").write_text(text + main)
    flags = ["-D__HIP_PLATFORM_AMD__", f"-I{ROCM_PATH}/include"]
    subprocess.run(["c++", *flags, "main.cpp", "-o", "main"], cwd=tmp_path, check=True)
    options, kernels = subprocess.check_output([tmp_path / "main"], text=True).split("\f")
    assert len(options.splitlines()) == 7
    assert not hiprtc(kernels, options.splitlines())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cpp", NVRTC + 'auto a = "cudaMalloc failed in a __global__ function";\n'),
        ("a.cpp", NVRTC + f'auto a = "Try a kernel like {SHUFFLE}";\n'),
        ("a.cpp", NVRTC + f'auto a = "Example: {SHUFFLE}";\n'),
        ("a.cpp", NVRTC + f'auto a = R"(```\n{SHUFFLE}\n```)";\n'),
        ("a.cpp", NVRTC + f'void help() {{ puts("{SHUFFLE}"); }}\n'),
        ("a.cpp", NVRTC + f'auto a = L"{SHUFFLE}";\n'),
        ("a.cpp", NVRTC + f'#ifndef __HIP_PLATFORM_AMD__\nauto a = "{SHUFFLE}";\n#endif\n'),
        ("a.cpp", NVRTC + 'bool f(char *a) { return !strcmp(a, "--use_fast_math"); }\n'),
        ("a.cpp", NVRTC + 'const char *command[] = {"nvcc", "--use_fast_math"};\n'),
        ("a.cpp", 'const char *options[] = {"--use_fast_math"};\n'),
        ("a.py", CUPY + f'def f():\n    """{SHUFFLE}"""\n'),
        ("a.py", CUPY + f'print("{SHUFFLE}")\nrun(["nvcc", "--use_fast_math"])\n'),
        ("a.py", CUPY + 'options = ("-O3",) if is_hip else ("--use_fast_math",)\n'),
    ],
)
def test_other_strings_are_never_touched(tmp_path, name, text):
    assert ported(tmp_path, name, text, "--fixes", "all") == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", CUPY + f"a = r'{SHUFFLE}'\n"),
        ("a.py", CUPY + f"a = '{SHUFFLE}'.replace('T', 'int')\n"),
        ("a.py", CUPY + f"a = '{SHUFFLE.replace('int', '%s')}'\n"),
        ("a.py", CUPY + f"a = '{SHUFFLE.replace('{', '{{').replace('}', '}}')}'\n"),
        ("a.py", CUPY + f"a = linkage + '{SHUFFLE}'\n"),
        ("a.cpp", NVRTC + f'auto a = "{SHUFFLE} // \\101";\n'),
    ],
)
def test_a_fix_that_cannot_be_written_leaves_its_finding(tmp_path, name, text):
    assert ported(tmp_path, name, text, "--fixes", "all") == text
    assert [words for _, words in found(tmp_path, name, text)] == ["__shfl_sync"]


def test_what_needs_a_person_is_named(tmp_path):
    text = NVRTC + (
        'auto head = "__global__ void k(int *x) {\\n";\n'
        'auto whole = "#include <cuda_bf16.h>\\n__global__ void k() {}";\n'
        'std::string option = "-arch=sm_" + version;\n'
    )
    assert found(tmp_path, "a.cpp", text) == [
        ("string-kernel", "__global__"),
        ("string-kernel", "<cuda_bf16.h>"),
        ("rtc-option", "-arch=sm_"),
    ]


def test_a_string_whose_compiler_is_not_seen_needs_review(tmp_path):
    text = f'const char *a = "{SHUFFLE}";\n'
    assert ported(tmp_path, "a.h", text) == text
    assert "hipls_shfl_sync(~0u" in ported(tmp_path, "a.h", text, "--fixes", "all")


def test_a_string_that_fills_a_buffer_grows_only_after_review(tmp_path):
    text = NVRTC + f'void f(char *to) {{ sprintf(to, "{SHUFFLE.replace("int", "%s")}", "int"); }}\n'
    assert "hipls_" not in ported(tmp_path, "a.cpp", text)
    after = ported(tmp_path, "a.cpp", text, "--fixes", "all")
    assert "k(%s *x) { *x = hipls_shfl_sync(" in after and "has room" in after


def test_jitify_keeps_its_first_line(tmp_path):
    text = f'auto p = jitify::JitCache().program("my.cu\\n"\n"{SHUFFLE}", 0, {{"--fmad=false"}});\n'
    after = ported(tmp_path, "a.cpp", text)
    assert 'program("my.cu\\n"\n"#ifndef HIPLS_' in after and '{"-ffp-contract=off"}' in after


def test_the_header_style_keeps_the_string_for_nvidia(tmp_path):
    text = CUPY + f"RawKernel('{SHUFFLE}', 'k', options=('--use_fast_math',))\n"
    assert ported(tmp_path, "a.py", text, "--style", "header") == text
    assert len(check("--style", "header", tmp_path)) == 2


@pytest.mark.parametrize(
    "text",
    [
        f'// hipls-ignore\nauto a = R"(\n\n{SHUFFLE})";\n',
        f'auto a = R"(\n// hipls-ignore\n{SHUFFLE})";\n',
    ],
)
def test_a_comment_silences_from_outside_and_inside(tmp_path, text):
    assert found(tmp_path, "a.cpp", NVRTC + text) == []


def test_a_tree_port_takes_in_the_scripts_that_compile_kernels(tmp_path):
    script = (
        "from torch.utils.cpp_extension import load_inline\n"
        f'own = """#include <cuda_fp16.h>\n{SHUFFLE}"""\n'
        'load_inline("m", "", [own, open("k.cuh").read()], extra_cuda_cflags=["--use_fast_math"])\n'
    )
    other = f'text = "{SHUFFLE}"\n'
    write_tree(tmp_path, {"pkg/m.py": script, "pkg/k.cuh": SHUFFLE, "b.cu": SHUFFLE, "other.py": other})
    done = run_hipls("port", "--write", "--no-verify", *WITH_ROCM, tmp_path, status=(0, 1))
    after = (tmp_path / "pkg/m.py").read_text()
    ast.parse(after)
    assert "#include <hip/hip_fp16.h>" in after and "hipls_shfl_sync(~0u" in after
    assert 'if torch.version.hip else ["--use_fast_math"]' in after and after.startswith("import torch\n")
    assert "hipls_support.h" in (tmp_path / "b.cu").read_text()
    assert "#define HIPLS_SUPPORT_" in (tmp_path / "pkg/k.cuh").read_text()
    assert (tmp_path / "other.py").read_text() == other
    assert b"other.py" in done.stderr and b"m.py: " not in done.stderr


@pytest.mark.parametrize(("name", "head"), [("a.cpp", NVRTC + "auto "), ("a.py", CUPY)])
def test_an_editor_gets_diagnostics_and_hovers(tmp_path, name, head):
    with Editor(tmp_path) as editor:
        uri = editor.open(tmp_path / name, head + 'a = "\\n__global__ void k(cuFloatComplex *z) {}";\n')
        assert editor.range(uri, "cuFloatComplex") in [each["range"] for each in editor.diagnostics(uri)]
        assert "hipFloatComplex" in editor.hover(uri, "FloatComplex")
