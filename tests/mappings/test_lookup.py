import json
import re

import pytest
from support.cli import check, port, run_hipls, write_tree


def lookup(*arguments, **settings):
    return run_hipls("lookup", *arguments, **settings).stdout.decode()


def row_of(name, *flags):
    return json.loads(lookup("--format", "json", *flags, name))["mappings"][0]


def test_a_function_shows_both_declarations():
    text = lookup("cudaMalloc")
    assert text.startswith("cudaMalloc -> hipMalloc\n")
    assert "cudaError_t cudaMalloc(void **devPtr, size_t size)" in text
    assert "hipError_t hipMalloc(void **ptr, size_t size)" in text


def test_a_hip_name_leads_back_to_the_runtime_first():
    assert re.findall(r"(?m)^(\w+) ->", lookup("hipFree")) == ["cudaFree", "cuMemFree", "cuMemFree_v2"]


@pytest.mark.parametrize(
    ("typed", "headline"),
    [
        ("cudaFree()", "cudaFree -> hipFree"),
        ("<cublas_v2.h>", "cublas_v2.h -> hipblas/hipblas.h"),
        ("cublas", "-lcublas -> -lhipblas"),
        ("rocblas_sgemm", "cublasSgemm -> hipblasSgemm"),
        ("cub::BlockReduce", "cub::BlockReduce -> hipcub::BlockReduce"),
        ("__syncthreads", "__syncthreads -> __syncthreads (the same)"),
        ("device_launch_parameters.h", "device_launch_parameters.h -> not needed"),
        ("cuTensorMapEncodeTiled", "cuTensorMapEncodeTiled -> no equivalent"),
        ("cudnnCreate", "cudnnCreate -> miopenCreate (the nearest, in another API)"),
        ("cusparseScsrmv", "cusparseScsrmv -> hipsparseScsrmv"),  # CUDA 10's
        ("cudaBindTexture", "cudaBindTexture -> hipBindTexture"),  # CUDA 11's
        ("cudaThreadSynchronize", "cudaThreadSynchronize -> hipDeviceSynchronize"),  # CUDA 12's
    ],
)
def test_headline(typed, headline):
    assert lookup(typed).splitlines()[0] == headline


@pytest.mark.parametrize(("typed", "meant"), [("cudaMaloc", "cudaMalloc"), ("hipmemcpy", "hipMemcpy")])
def test_a_slip_gets_suggestions(typed, meant):
    assert f"did you mean {meant}" in run_hipls("lookup", typed, status=2).stderr.decode()


@pytest.mark.parametrize(
    "arguments", [[], ["--all", "cudaFree"], [""], ["x" * 100_000], ["--format", "xml", "cudaFree"]]
)
def test_bad_use(arguments):
    done = run_hipls("lookup", *arguments, status=2)
    assert done.stderr.startswith(b"hipls: ")


def test_known_names_are_still_printed_beside_an_unknown_one():
    assert "cudaFree -> hipFree" in lookup("nonsense", "cudaFree", status=2)


@pytest.mark.parametrize(
    ("name", "release", "availability"),
    [
        ("cudaLaunchKernelExC", "6.4", "later"),
        ("cudaLaunchKernelExC", "7.0", "available"),
        ("cuMemsetD2D8", "7.0", "later"),  # by the changelog
        ("cuMemsetD2D8", "7.1", "available"),
        ("ncclCommSplit", "6.4", "unconfirmed"),  # between RCCL 5.4 and 7.2
        ("cutensorContraction", "7.0", "earlier"),
        ("cudaGraphConditionalHandle", "7.2", "never"),
    ],
)
def test_the_release_decides_what_is_offered(name, release, availability):
    assert row_of(name, "--rocm-version", release)["availability"] == availability


def test_an_older_release_gets_the_older_spelling():
    spellings = [row_of("cuLinkCreate", "--rocm-version", release)["hip"] for release in ("6.2", "6.4")]
    assert spellings == ["hiprtcLinkCreate", "hipLinkCreate"]


@pytest.mark.parametrize(
    ("name", "release"), [("cusparseScsrmv", "11.0"), ("cudaBindTexture", "12.0"), ("cudaThreadExit", "13.0")]
)
def test_names_that_cuda_dropped_are_dated(name, release):
    assert row_of(name)["cudaRemoved"] == release


def test_an_unconfirmed_name_is_a_hint(tmp_path):
    source = write_tree(tmp_path, {"a.cpp": "int f() { return ncclCommSplit(0, 0, 0, 0, 0); }\n"}) / "a.cpp"
    [finding] = check(source, "--rocm-version", "6.4")
    assert finding["severity"] == "hint"
    assert "not confirmed for your ROCm" in finding["message"]


def test_the_roc_libraries_can_be_preferred(tmp_path):
    text = "#include <cublas_v2.h>\nvoid f(cublasHandle_t h, cusparseHandle_t s) { cublasDestroy(h); }\n"
    result = port(write_tree(tmp_path, {"a.cpp": text}) / "a.cpp", "--libraries", "roc")
    assert "#include <rocblas/rocblas.h>" in result
    assert "void f(rocblas_handle h, rocsparse_handle s) { rocblas_destroy_handle(h); }" in result


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("CUSPARSE_ORDER_ROW", "rocsparse_order_row"),
        ("CUSPARSE_ORDER_COL", "rocsparse_order_column"),
        ("csrsv2Info_t", "rocsparse_mat_info"),
        ("CUBLAS_STATUS_ALLOC_FAILED", "rocblas_status_memory_error"),
        ("CUBLAS_STATUS_NOT_SUPPORTED", "rocblas_status_not_implemented"),
        ("CUBLAS_STATUS_MAPPING_ERROR", None),
        ("CUSOLVER_STATUS_ZERO_PIVOT", None),
    ],
)
def test_roc_twins_mean_the_same(name, twin):
    assert row_of(name)["roc"] == twin


@pytest.mark.parametrize(
    ("call", "flags", "difference"),
    [
        ("&__half2int_rn", (), "ignores its rounding mode"),
        ("__half2int_rz(h)", (), None),
        ("&__int2half_rd", (), "ignores its rounding mode"),
        ("__int2half_rn(2049)", (), None),
        ("CUBLAS_COMPUTE_32F_FAST_TF32", (), "makes the Ex functions fail"),
        ("cudaDevAttrMaxBlocksPerMultiprocessor", (), "blocks of the largest size"),
        ("curandSetPseudoRandomGeneratorSeed(0, 1)", ("--libraries", "roc"), "other numbers"),
    ],
)
def test_a_twin_that_computes_otherwise_draws_a_warning(tmp_path, call, flags, difference):
    source = write_tree(tmp_path, {"a.cu": f"__device__ auto f(__half h) {{ return {call}; }}\n"}) / "a.cu"
    findings = check(source, "--only", "api-behaviour,math-intrinsic", *flags)
    assert [difference in each["message"] for each in findings] == ([True] if difference else [])


def test_the_whole_table_is_sound(rows):
    assert len(lookup("--all").splitlines()) == len(rows) == len({row["cuda"] for row in rows})
    assert len({tuple(row) for row in rows}) == 1
    needing = [row for row in rows if not row["hip"] or row["fit"] != "exact"]
    assert [row["cuda"] for row in needing if not (row["note"] or "").endswith(".")] == []
    assert {row["fit"] for row in rows if row["library"] == "cuDNN" and row["hip"]} == {"other-api"}


def test_no_twin_is_itself_renamed(rows):
    """Else a second port would change the first one's result."""
    renamed = {row["cuda"] for row in rows if row["hip"] != row["cuda"]}
    assert [row["cuda"] for row in rows if row["hip"] != row["cuda"] and row["hip"] in renamed] == []


@pytest.mark.parametrize(
    "word",
    [
        "__CUDA_ARCH__",
        "__CUDACC__",
        "CUDA_VERSION",
        "CUDART_VERSION",
        "CUBLAS_API_H_",
        "MAJOR_VERSION",
        "all",
        "surface",
        "cuda",
        "sinf",
    ],
)
def test_guards_and_common_words_have_no_row(rows, word):
    assert word not in {row["cuda"] for row in rows}
