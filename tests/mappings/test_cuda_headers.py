"""The rows against real CUDA headers, read here apart from the tool that derives them."""

import subprocess
from pathlib import Path

import pytest
from clang.cindex import CursorKind, Diagnostic, Index, TranslationUnit
from support.paths import CUDA_PATH

pytestmark = pytest.mark.slow

INCLUDE = (CUDA_PATH / "include").resolve()
LIBRARIES = {
    "runtime": "cuda_runtime.h cuda_runtime_api.h driver_types.h texture_types.h surface_types.h",
    "driver": "cuda.h",
    "cuBLAS": "cublas_v2.h cublas_api.h cublasXt.h cublasLt.h",
    "cuFFT": "cufft.h cufftXt.h",
    "cuRAND": "curand.h curand_kernel.h curand_normal.h curand_uniform.h curand_lognormal.h curand_poisson.h",
    "cuSPARSE": "cusparse.h",
    "cuSOLVER": "cusolverDn.h cusolverSp.h cusolverRf.h cusolverMg.h cusolver_common.h",
}
PUBLIC = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.TYPEDEF_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.UNION_DECL,
    CursorKind.ENUM_DECL,
    CursorKind.ENUM_CONSTANT_DECL,
}


def declarations(parent):
    for cursor in parent.get_children():
        if cursor.kind in PUBLIC and cursor.spelling.isidentifier() and not cursor.spelling.startswith("_"):
            yield Path(cursor.location.file.name).name, cursor.spelling
        if cursor.kind in (CursorKind.LINKAGE_SPEC, CursorKind.ENUM_DECL):
            yield from declarations(cursor)


@pytest.fixture(scope="module")
def declared():
    text = "".join(f"#include <{header}>\n" for headers in LIBRARIES.values() for header in headers.split())
    resources = subprocess.check_output(["clang-19", "-print-resource-dir"], text=True).strip()
    flags = [f"-I{INCLUDE}", f"-I{INCLUDE}/cccl", "-resource-dir", resources]
    skim = TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    unit = Index.create().parse("all.cpp", flags, [("all.cpp", text)], skim)
    assert [str(each) for each in unit.diagnostics if each.severity >= Diagnostic.Error] == []
    return set(declarations(unit.cursor))


@pytest.mark.parametrize("library", LIBRARIES)
def test_nearly_every_public_name_has_a_row(rows, declared, library):
    names = {name for header, name in declared if header in LIBRARIES[library].split()}
    missing = names - {row["cuda"] for row in rows}
    print(f"{library}: {len(names) - len(missing)} of {len(names)}")
    assert len(names) > 100
    assert len(missing) <= 0.01 * len(names), sorted(missing)
