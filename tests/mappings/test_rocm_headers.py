"""The rows against real ROCm headers."""

import re
import subprocess
from collections import defaultdict

import pytest
from support.cli import check, port
from support.hip import base_command, hip_errors
from support.paths import HIPLS, MAIN_ROCM

from tools.mappings.later import COMMENT
from tools.mappings.peer import ported, table_rows

pytestmark = pytest.mark.slow

CORE = ("CUDA runtime", "CUDA driver", "cuBLAS")
FOR_NVIDIA = re.compile("nvidia_detail|nvcc_detail|backend/cub|system/cuda")
NAMES = ("function", "type", "enumerator", "macro", "variable")


def use_of(row):
    name = row["hip"]
    if row["kind"] == "header":
        return f"#if !__has_include(<{name}>)\n#error {name}\n#endif"
    if row["kind"] == "namespace":
        return f"namespace alias = ::{name};"
    if row["kind"] == "field":
        return f"static_assert(sizeof({row['record']}::{name}));"
    if row["kind"] == "enumerator":
        return f"static_assert(sizeof({name}));"
    return f"#ifndef {name.rpartition(':')[2]}\nusing ::{name};\n#endif"


def errors_in(path, opening, rows, rocm=MAIN_ROCM):
    uses = [f"namespace use{number} {{\n{use_of(row)}\n}}" for number, row in enumerate(rows)]
    path.write_text("\n".join([*opening, *uses, ""]))
    return hip_errors(path, "-ferror-limit=0", side="host", rocm=rocm)


def test_every_verified_row_compiles(rows, tmp_path):
    """Each with just its own header and macro; but Thrust's many headers go together."""
    twins = {row["cuda"]: row["hip"] for row in rows}
    groups = defaultdict(list)
    for row in rows:
        if row["verified"]:
            row = {**row, "record": twins.get(row["cuda"].partition(".")[0])}
            header = row["header"] or "hip/hip_runtime.h"
            groups["thrust" if header.startswith("thrust/") else header, row["macro"]].append(row)
    for (_, macro), group in groups.items():
        headers = sorted({row["header"] for row in group if row["header"]})
        opening = [f"#define {macro}"] if macro else []
        opening += [f"#include <{header}>" for header in ["hip/hip_runtime.h", *headers]]
        assert errors_in(tmp_path / "uses.hip", opening, group) == ""
    print(f"{sum(map(len, groups.values()))} rows in {len(groups)} files")


def test_a_name_that_is_not_there_does_not_compile(tmp_path):
    wrong = [{"hip": f"hipMissing{kind}", "kind": kind} for kind in (*NAMES, "namespace", "header")]
    errors = errors_in(tmp_path / "uses.hip", ["#include <hip/hip_runtime.h>"], wrong)
    assert [row for row in wrong if row["hip"] not in errors] == []


@pytest.mark.parametrize("library", CORE)
def test_nearly_all_rows_with_an_equivalent_are_verified(rows, library):
    offered = [row for row in rows if row["library"] == library and row["availability"] == "available"]
    verified = sum(row["verified"] for row in offered)
    print(f"{library}: {verified} of {len(offered)}")
    assert len(offered) > 500
    assert verified >= 0.95 * len(offered)


def test_nothing_is_written_that_the_release_lacks(rows, rocm, tmp_path):
    names = [row["cuda"] for row in rows if row["library"] in CORE and row["kind"] in NAMES]
    changed = [new for old, new in ported(HIPLS, names, "--rocm-version", rocm.release).items() if new != old]
    written = set(re.findall(r"\b(?!HIPLS_|hipls_)[A-Za-z_]\w*", " ".join(changed)))
    source = tmp_path / "all.hip"
    headers = (
        "hip/hip_runtime.h",
        "hip/hip_gl_interop.h",
        "hip/hiprtc.h",
        "hip/hip_fp8.h",
        "hipblas/hipblas.h",
        *(["hip/hip_fp4.h"] if rocm is MAIN_ROCM else []),
    )
    source.write_text("".join(f"#include <{header}>\n" for header in headers))
    command = [*base_command("gfx90a", "host", rocm), "-DHIPBLAS_V2", "-E", "-dD", source]
    declared = set(re.findall(r"\w+", subprocess.check_output(command, text=True)))
    print(f"{len(written)} names are written for {len(names)}")
    assert len(written) > 1500
    assert written - declared == set()


@pytest.fixture(scope="module")
def words():
    """Those of all the headers of the main ROCm, outside comments."""
    folder = MAIN_ROCM.path / "include"
    paths = [*folder.rglob("*.h"), *folder.rglob("*.hpp")]
    texts = (path.read_text(errors="replace") for path in paths if not FOR_NVIDIA.search(str(path)))
    return {word for text in texts for word in re.findall(r"\w+", COMMENT.sub("", text))}


def test_every_name_of_every_library_is_in_the_headers(rows, words):
    """A verified row is compiled above. Debian has no hipTensor."""
    offered = [row for row in rows if row["availability"] == "available" and row["library"] != "cuTENSOR"]
    written = [row for row in offered if row["fit"] != "other-api" and row["kind"] != "link"]
    headers = {row["hip"] for row in written if row["kind"] == "header"} | {row["header"] for row in written}
    unverified = [row for row in written if row["kind"] != "header" and not row["verified"]]
    names = {word for row in unverified for word in re.findall(r"[A-Za-z_]\w*", row["hip"])}
    assert len(written) > 6500 and names
    assert sorted(names - words) == []
    assert sorted(name for name in headers if name and not (MAIN_ROCM.path / "include" / name).exists()) == []


# These take a kernel or a device where CUDA's take handles; need a build for MPI; count releases in
# another way; or are enumerators where CUDA's are types.
LOOKALIKES = {
    "cuFuncSetAttribute", "cuMemcpy3DPeer", "cuMemcpy3DPeerAsync", "cuOccupancyAvailableDynamicSMemPerBlock",
    "cufftXtSetDistribution", "CURAND_VERSION",
    "CUDA_POINTER_ATTRIBUTE_P2P_TOKENS", "CUDA_POINTER_ATTRIBUTE_ACCESS_FLAGS",
}  # fmt: skip


def test_no_missing_name_is_there_under_the_obvious_spelling(rows, words):
    def obvious(name):
        return re.sub(
            r"^(cuda|cu)|^(CUDA|CU(?=[A-Z_]+(_|$)))|^__nv",
            lambda m: "hip" if m[1] else "HIP" if m[2] else "__hip",
            name,
        )

    missing = [
        row["cuda"]
        for row in rows
        if row["availability"] in ("never", "later") and row["kind"] in NAMES and row["fit"] != "unneeded"
    ]
    renamed = [
        name for name in missing if "::" not in name and (obvious(name) != name or name.startswith("__"))
    ]
    assert len(renamed) > 3000
    assert {name for name in renamed if obvious(name) in words} == LOOKALIKES


def forwarder(number, row):
    """A function with CUDA's declaration that calls CUDA's function."""
    result, inside = re.fullmatch(rf"(.*?){row['cuda']}\((.*)\)", row["cudaSignature"]).groups()
    parameters, arguments = [], []
    for parameter in filter(None, re.split(r", (?![^(]*\))", inside)):
        parameter = parameter[1:-1] if parameter.startswith("[") else parameter
        named = re.search(r"\(\*(\w+)\)|[ *&](\w+)(?:\[\d*\])?$", parameter)
        name = named and (named[1] or named[2])
        if not name or name in ("int", "const", "long"):
            name = f"unnamed{len(arguments)}"
            parameter += f" {name}"
        parameters.append(parameter)
        arguments.append(name)
    return (
        f"{result} call{number}({', '.join(parameters)}) {{ return {row['cuda']}({', '.join(arguments)}); }}"
    )


def has_plain_declaration(row):
    signature = row["cudaSignature"] or "..."
    return row["kind"] == "function" and not re.search(r"\.\.\.|\b(T|UnaryFunction)\b|<", signature)


def test_a_call_of_each_function_compiles_once_ported_or_is_reported(rocm, tmp_path):
    """This holds the rows' `fit`, and the rule that reads it, to the compiler."""
    # Debian has only an older hipFFT for ROCm 6.4.
    libraries = (*CORE, "NVRTC", *(["cuFFT"] if rocm is MAIN_ROCM else []))
    rows = table_rows(HIPLS, "--rocm-version", rocm.release)
    offered = [row for row in rows if row["library"] in libraries and row["availability"] == "available"]
    chosen = [row for row in offered if row["verified"] and has_plain_declaration(row)]
    target = ("--rocm-path", rocm.path)
    headers = ("cuda_runtime.h", "cuda_gl_interop.h", "cuda_fp16.h", "cublas_v2.h", "nvrtc.h", "cufftXt.h")
    source = tmp_path / "calls.cu"
    lines = [f"#include <{header}>" for header in headers] + [forwarder(*each) for each in enumerate(chosen)]
    source.write_text("\n".join(lines) + "\n")
    source.write_text(port(source, "--fixes", "all", *target))

    reported = {finding["line"] for finding in check(source, *target) if finding["severity"] == "error"}
    errors = hip_errors(source, "-ferror-limit=0", side="host", rocm=rocm)
    failing = {int(line) for line in re.findall(r"calls\.cu:(\d+):\d+: error", errors)}
    text = source.read_text().splitlines()
    print(f"{len(chosen)} calls, {len(failing)} fail and are reported")
    assert len(chosen) > 1400
    assert "fatal error" not in errors
    assert [text[line - 1] for line in sorted(failing - reported)] == []
    assert [text[line - 1] for line in sorted(reported - failing)] == []


def test_every_rocblas_name_compiles(rocm, tmp_path):
    rows = table_rows(HIPLS, "--rocm-version", rocm.release, "--libraries", "roc")
    chosen = [row for row in rows if row["hipLibrary"] == "rocBLAS" and row["availability"] == "available"]
    chosen = [row for row in chosen if row["kind"] != "link"]
    assert len(chosen) > 500
    assert (
        errors_in(
            tmp_path / "uses.hip",
            ["#include <hip/hip_runtime.h>", "#include <rocblas/rocblas.h>"],
            chosen,
            rocm,
        )
        == ""
    )
