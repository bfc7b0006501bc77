"""Releases after the newest whose headers are behind the tables, and the headers of the user's own."""

import json

import pytest
from support.cli import check, port, run_hipls, write_tree
from support.paths import ROCM_PATH


def row_of(name, *flags):
    return json.loads(run_hipls("lookup", "--format", "json", *flags, name).stdout)["mappings"][0]


@pytest.mark.parametrize(
    ("name", "release", "availability"),
    [
        ("cudaGreenCtxCreate", "7.2", "later"),
        ("cudaGreenCtxCreate", "7.14", "available"),
        ("cuKernelGetParamInfo", "7.11", "available"),
        ("cudaLibraryGetGlobal", "10.0", "available"),
        ("cudaLaunchAttributeClusterDimension", "7.14", "unconfirmed"),
        ("cudaLaunchAttributeClusterDimension", "10.0", "available"),
        ("cuFileRead", "7.14", "available"),
        ("cuda/std/tuple", "7.2", "later"),
        ("cuda/std/tuple", "10.0", "available"),
        ("cuda/pipeline", "10.0", "never"),
        ("cub::Sum", "7.2", "available"),
        ("cub::Sum", "10.0", "unconfirmed"),
        ("cub::TransformInputIterator", "10.2", "earlier"),
    ],
)
def test_the_release_decides(name, release, availability):
    assert row_of(name, "--rocm-version", release)["availability"] == availability


def test_an_announced_removal_does_not_touch_the_default_port():
    assert row_of("cub::Sum")["availability"] == "available"


def test_each_row_that_no_header_confirms_says_so(rows):
    later = [
        row for row in rows if row["firstSeen"] and tuple(map(int, row["firstSeen"].split("."))) > (7, 2)
    ]
    assert len(later) > 250
    assert {(row["source"], row["verified"]) for row in later} == {("announced", False)}
    assert b"no released header has confirmed" in run_hipls("lookup", "cudaGreenCtxCreate").stdout


def test_cufile_is_ported_for_a_release_that_has_hipfile(tmp_path):
    files = {
        "a.cpp": "#include <cufile.h>\nint f() { CUfileError_t s = cuFileDriverOpen(); return s.cu_err; }\n",
        "Makefile": "LIBS = -lcufile\n",
    }
    write_tree(tmp_path, files)
    errors = [
        each["file"]
        for each in check("--rocm-version", "7.2", ".", cwd=tmp_path)
        if each["severity"] == "error"
    ]
    assert {name.removeprefix("./") for name in errors} == files.keys()
    run_hipls("port", "--write", "--rocm-version", "7.14", tmp_path)
    assert "hipFileError_t s = hipFileDriverOpen(); return s.hip_drv_err;" in (tmp_path / "a.cpp").read_text()
    assert (
        "<hipfile.h>" in (tmp_path / "a.cpp").read_text()
        and "-lhipfile" in (tmp_path / "Makefile").read_text()
    )


def installed(folder, hip, headers):
    major, minor = hip.split(".")
    version = f"#define HIP_VERSION_MAJOR {major}\n#define HIP_VERSION_MINOR {minor}\n"
    files = {"hip/hip_version.h": version, "hip/hip_runtime.h": "", **headers}
    return "--rocm-path", write_tree(
        folder / "rocm", {f"include/{name}": text for name, text in files.items()}
    )


@pytest.mark.parametrize("hip", ["7.2", "7.15", "12.0"])
@pytest.mark.parametrize(
    ("cuda", "added"),
    [
        ("cudaGraphConditionalHandleCreate", "hipGraphConditionalHandleCreate"),
        ("cudaGraphConditionalHandle", "hipGraphConditionalHandle_t"),
        ("cuMulticastCreate", "hipMulticastCreate"),
        ("CU_GRAPH_COND_TYPE_IF", "hipGraphCondTypeIf"),
        ("cudaGreenCtxCreate", "hipGreenCtxCreate"),
    ],
)
def test_the_installed_headers_outrank_the_tables(cuda, added, hip, tmp_path):
    rocm = installed(tmp_path, hip, {"hip/hip_runtime_api.h": f"int {added};\n"})
    source = write_tree(tmp_path, {"project/a.cu": f"void f() {{ use({cuda}); }}\n"}) / "project/a.cu"
    assert f"use({added})" in port(source, *rocm)
    assert row_of(cuda, *rocm)["source"] == "installed"
    assert f"use({cuda})" in port(source, *rocm, "--rocm-version", "7.0")


def test_a_mere_mention_is_no_declaration(tmp_path):
    headers = {
        "hip/hip_runtime_api.h": "int hipFuncSetAttribute, hipCtxSetFlags2;\n",
        "hip/hip_ext.h": "// hipGraphConditionalHandleCreate\n",
        "hip/nvidia_detail/nvidia_hip_runtime_api.h": "int hipMulticastCreate;\n",
    }
    rocm = installed(tmp_path, "12.0", headers)
    for name in (
        "cudaGraphConditionalHandleCreate",
        "cuMulticastCreate",
        "cuFuncSetAttribute",
        "cuCtxSetFlags",
    ):
        assert row_of(name, *rocm)["availability"] == "never"


def test_the_installed_headers_settle_an_announcement(tmp_path):
    rocm = installed(tmp_path, "7.15", {"hipcub/hipcub.hpp": "struct Sum;\n"})
    text = "#include <cub/cub.cuh>\nvoid f() { cub::Sum a; cub::Max b; cudaGreenCtxCreate(0, 0, 0, 0); }\n"
    findings = check(*rocm, write_tree(tmp_path, {"project/a.cu": text}) / "project")
    said = [each["message"] for each in findings if each["code"] == "rocm-version"]
    assert len(said) == 2 and all(
        f"do not have {name}." in " ".join(said) for name in ("hipcub::Max", "hipGreenCtxCreate")
    )


def test_a_piece_steps_aside_for_the_real_thing(tmp_path):
    text = "#include <cuda/std/limits>\n"
    text += "__device__ int f() { __trap(); return cuda::std::numeric_limits<int>::max(); }\n"
    source = write_tree(tmp_path, {"project/a.cu": text}) / "project/a.cu"
    headers = {
        "hip/a.h": "void __trap();",
        "libhipcxx/cuda/std/version": "namespace std {}",
        "libhipcxx/cuda/std/limits": "",
    }
    assert text in port(source, "--fixes", "all", *installed(tmp_path, "7.15", headers)).replace("\n\n", "\n")
    without = port(source, "--fixes", "all", "--rocm-path", ROCM_PATH)
    assert "__builtin_trap" in without and "#include <limits>" in without


def test_the_headers_of_the_tables_change_no_row():
    def table(*flags):
        return run_hipls("lookup", "--all", "--format", "json", *flags).stdout

    assert json.loads(table("--rocm-path", ROCM_PATH)) == json.loads(table("--rocm-version", "7.2"))


@pytest.mark.parametrize("command", ["check", "port"])
def test_a_target_newer_than_the_tables_is_said_once(command, tmp_path):
    write_tree(tmp_path, {name: "void f() { cudaFree(0); }\n" for name in ("a.cu", "b.cu")})
    for release, count in (("10.0", 0), ("11.0", 1)):
        flags = ("--diff",) if command == "port" else ()
        done = run_hipls(command, *flags, "--rocm-version", release, ".", cwd=tmp_path, status=(0, 1))
        assert (done.stdout + done.stderr).count(b"newer than hipls's tables") == count
