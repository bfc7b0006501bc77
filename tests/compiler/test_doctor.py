import re
import shutil

import pytest
from support.cli import WITH_ROCM, run_hipls, write_tree
from support.compiler import KERNEL, NO_TOOLKIT, compiling_editor, libclangs
from support.paths import BUILD, MAIN_ROCM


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
        r"ROCm +7\.2 in /",
        r"commands +1 in /",
        "gfx90a",
        "hipls can port code and check",
    ):
        assert re.search(pattern, text), text


def test_names_the_command_for_each_gap(tmp_path):
    text = doctor(tmp_path, env={"HIPLS_LIBCLANG": "/nonexistent/libclang.so"})
    for words in (
        "apt-get install libclang-",
        f"run {BUILD}/hipls-fetch-headers,",
        "CMAKE_EXPORT_COMPILE_COMMANDS",
    ):
        assert words in text
    assert "hipls can port code and check" not in text


def test_says_when_versions_do_not_fit(tmp_path):
    files = {
        "rocm/include/hip/hip_version.h": "#define HIP_VERSION_MAJOR 19\n#define HIP_VERSION_MINOR 1\n",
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


def rocm_at(folder, hip="7.2", rocm=None):
    def header(product, version):
        parts = zip(("MAJOR", "MINOR"), version.split("."), strict=True)
        return "".join(f"#define {product}_VERSION_{part} {number}\n" for part, number in parts)

    files = {"include/hip/hip_version.h": header("HIP", hip), "include/hip/hip_runtime.h": ""}
    return write_tree(
        folder, files | ({"include/rocm-core/rocm_version.h": header("ROCM", rocm)} if rocm else {})
    )


def program_at(path):
    write_tree(path.parent, {path.name: "#!/bin/sh\nexit 1\n"})
    path.chmod(0o755)
    return path


def found_rocm(folder, env):
    text = doctor(folder, env={"HIPLS_CLANG": "/nonexistent", "HOME": str(folder / "home"), **env})
    return re.search(r"^ROCm +(.*)", text, re.MULTILINE)[1]


WHEELS = "lib/python3.12/site-packages"


@pytest.mark.parametrize(
    ("variable", "value", "place"),
    [
        ("ROCM_PATH", "rocm", "rocm"),
        ("ROCM_HOME", "rocm", "rocm"),
        ("HIP_PATH", "rocm", "rocm"),
        ("ROCM_PATH", "rocm", "rocm/core-7.2"),
        ("CONDA_PREFIX", "conda", "conda"),
        ("CONDA_PREFIX", "conda", f"conda/{WHEELS}/_rocm_sdk_core"),
        ("VIRTUAL_ENV", "venv [1]", f"venv [1]/{WHEELS}/_rocm_sdk_devel"),
        ("HOME", "user", f"user/.local/{WHEELS}/_rocm_sdk_core"),
        ("XDG_DATA_HOME", "data", "data/hipls/rocm"),
    ],
)
def test_finds_rocm_through_the_environment(variable, value, place, tmp_path):
    rocm_at(tmp_path / place)
    assert found_rocm(tmp_path, {}).startswith("not found")
    assert found_rocm(tmp_path, {variable: str(tmp_path / value)}) == f"7.2 in {tmp_path / place}"


def test_finds_the_rocm_of_the_hipcc_on_the_path(tmp_path):
    rocm_at(tmp_path / "usr", "5.7")
    (tmp_path / "usr/bin").mkdir()
    (tmp_path / "usr/bin/hipcc").symlink_to(program_at(rocm_at(tmp_path / "opt") / "bin/hipcc"))
    assert found_rocm(tmp_path, {"PATH": f"/nonexistent:{tmp_path}/usr/bin"}) == f"7.2 in {tmp_path}/opt"
    assert found_rocm(tmp_path, {"PATH": "usr/bin"}).startswith("not found")

    program_at(tmp_path / "venv/bin/hipcc")
    rocm_at(tmp_path / f"venv/{WHEELS}/_rocm_sdk_core")
    devel = rocm_at(tmp_path / f"venv/{WHEELS}/_rocm_sdk_devel")
    assert found_rocm(tmp_path, {"PATH": f"{tmp_path}/venv/bin"}) == f"7.2 in {devel}"


def test_takes_the_newest_of_several_releases(tmp_path):
    for version in ("7.9", "7.14", "7.2"):
        rocm_at(tmp_path / f"core-{version}", version)
    (tmp_path / "core-8.0").mkdir()
    assert found_rocm(tmp_path, {"ROCM_PATH": str(tmp_path)}) == f"7.14 in {tmp_path}/core-7.14"


@pytest.mark.parametrize(
    ("hip", "rocm", "expected"),
    [("7.15", None, "10.0"), ("7.16", "10.1", "10.1"), ("7.16", None, "10.0"), ("6.4", "7.1", "6.4")],
)
def test_the_version_is_that_of_rocm_and_not_of_hip(hip, rocm, expected, tmp_path):
    assert found_rocm(tmp_path, {"ROCM_PATH": str(rocm_at(tmp_path, hip, rocm))}).startswith(f"{expected} in")


def test_takes_the_libclang_that_goes_with_the_headers(rocm, tmp_path):
    shutil.copytree(rocm.path / "include/hip", tmp_path / "include/hip")
    for path in (rocm.path, tmp_path):
        text = doctor(tmp_path, "--rocm-path", path)
        assert re.search(rf"libclang +.*version {rocm.llvm}\.", text) and "fits ROCm" in text, text


def test_the_oldest_clang_that_it_names_reads_the_headers(tmp_path):
    text = doctor(tmp_path, "--rocm-path", MAIN_ROCM.path, env={"HIPLS_LIBCLANG": str(libclangs()[19])})
    assert "Clang 19 or later reads" in text and "fits ROCm" in text


def test_names_the_clang_that_later_headers_need(tmp_path):
    write_tree(rocm_at(tmp_path, "7.15"), {"include/hip/hip_runtime.h": "#include <of_clang_23.h>\n"})
    text = doctor(tmp_path, "--rocm-path", tmp_path, env={"HIPLS_LIBCLANG": str(libclangs()[22])})
    assert "Clang 23 or later" in text and "apt-get install libclang-23-dev" in text


@pytest.mark.parametrize(
    ("manager", "words"),
    [
        ("dnf", "dnf install rocm-hip-devel hipcub-devel rocthrust-devel"),
        ("pacman", "pacman -S hip-runtime-amd hipcub rocthrust"),
        ("other", "set ROCM_PATH"),
    ],
)
def test_names_the_packages_where_there_is_no_apt(manager, words, tmp_path):
    text = doctor(tmp_path, env={"PATH": str(program_at(tmp_path / "bin" / manager).parent)})
    assert words in text and "apt-get" not in text and "fetch-headers" not in text


def test_errors_in_headers_that_need_a_later_clang_are_not_the_users(tmp_path):
    files = {
        "include/hip/hip_runtime.h": "#include <hip/amd_detail/lanes.h>\n",
        "include/hip/amd_detail/lanes.h": "auto lanes = __builtin_amdgcn_wavefrontsize;\n",
    }
    rocm = write_tree(rocm_at(tmp_path / "rocm", "7.15"), files)
    write_tree(tmp_path, {"a.cu": KERNEL})
    env = {"HIPLS_LIBCLANG": str(libclangs()[22])}
    done = run_hipls("check", "--verify", "--rocm-path", rocm, "a.cu", cwd=tmp_path, env=env, status=2)
    assert b"libclang 22 is too old" in done.stderr and b"libclang-23-dev" in done.stderr
