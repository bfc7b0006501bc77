"""--style header: NVIDIA's compiler reads what it read before, and AMD's what a plain port gives."""

import re
import shutil
import subprocess

import pytest
from cli.trees import CUDA, JOURNAL, NEEDS_SUPPORT, snapshot
from cli.vendors import assert_serves_both
from support.cli import WITH_ROCM, check, run_hipls, write_tree
from support.hip import assert_compiles, hip_errors
from support.paths import DARKNET, ROOT

HEADER = "hipls_compat.h"
INCLUDE = f'#include "{HEADER}"\n'
SHUFFLE = "__shfl_down_sync(0xffffffff, n, 16)"


def port(tree, *arguments):
    run_hipls("port", "--style", "header", "--write", "--no-backup", *(arguments or ["."]), cwd=tree)


def mapped(tree):
    return dict(re.findall(r"#define (cu\w+) (\w+)", (tree / HEADER).read_text()))


def to_do(tree, operand="."):
    return [each for each in check(operand, cwd=tree) if each["severity"] != "hint"]


@pytest.fixture
def tree(tmp_path):
    write_tree(tmp_path, {"a.cu": CUDA, "src/b.cu": "void settle() { cudaDeviceSynchronize(); }\n"})
    port(tmp_path)
    return tmp_path


def test_names_stay_and_the_header_maps_exactly_those_in_use(tree):
    assert (
        tree / "src/b.cu"
    ).read_text() == f'#include "../{HEADER}"\nvoid settle() {{ cudaDeviceSynchronize(); }}\n'
    assert mapped(tree) == {"cudaFree": "hipFree", "cudaDeviceSynchronize": "hipDeviceSynchronize"}
    assert to_do(tree) == []


def test_an_include_goes_under_a_guard(tree):
    assert (tree / "a.cu").read_text() == INCLUDE + (
        "#ifdef __HIP_PLATFORM_AMD__\n#include <hip/hip_runtime.h>\n"
        "#else\n#include <cuda_runtime.h>\n#endif\n"
        "void release(void *block) { cudaFree(block); }\n"
    )


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.cu", INCLUDE + "void f() { cudaDeviceReset(); }\n", f"{HEADER} lacks this: cudaDeviceReset"),
        ("new.cu", "void f() { cudaFree(0); }\n", f"{HEADER} is not included"),
        ("a.cu", INCLUDE + "#include <cublas_v2.h>\n", "needs a guard for AMD: cublas_v2.h"),
        ("a.cu", INCLUDE + NEEDS_SUPPORT, "__shfl_down_sync"),
    ],
)
def test_check_fails_when_new_code_outgrows_the_header(name, text, message, tree):
    write_tree(tree, {name: text})
    assert message in run_hipls("check", ".", cwd=tree, status=1).stdout.decode()
    run_hipls("port", "--write", ".", cwd=tree)  # the header says which style is meant
    assert to_do(tree) == []
    assert "hipFree" not in (tree / name).read_text()


def test_a_name_of_the_projects_own_is_kept_from_the_header(tree):
    write_tree(
        tree,
        {
            "own.h": "extern int (*cudaFree)(void *);\n",
            "own.cu": '#include "own.h"\nint f() { return cudaDeviceSynchronize() + cudaFree(0); }\n',
        },
    )
    clashes = [(each["file"], each["line"]) for each in to_do(tree) if each["code"] == "header-clash"]
    assert clashes == [("own.h", 1)]
    port(tree)
    assert (
        (tree / "own.h")
        .read_text()
        .startswith(INCLUDE + "#ifdef __HIP_PLATFORM_AMD__\n#undef cudaFree\n#endif\nextern")
    )
    assert to_do(tree) == []
    assert_compiles(tree / "own.cu")


def test_new_code_that_the_header_covers_passes(tree):
    write_tree(
        tree, {"common.h": INCLUDE, "src/new.cu": '#include "../common.h"\nvoid f() { cudaFree(0); }\n'}
    )
    assert to_do(tree) == to_do(tree / "src", "new.cu") == []


def test_a_name_leaves_the_header_only_after_a_port_of_the_whole_tree(tree):
    write_tree(tree, {"src/b.cu": "void reset() { cudaDeviceReset(); }\n"})
    port(tree, "src/b.cu")
    assert mapped(tree).keys() == {"cudaFree", "cudaDeviceReset", "cudaDeviceSynchronize"}
    port(tree, "--exclude", "a.cu", ".")
    assert "cudaFree" in mapped(tree)
    port(tree)
    assert mapped(tree).keys() == {"cudaFree", "cudaDeviceReset"}


def test_a_deleted_header_comes_back(tree):
    before = snapshot(tree, without=[JOURNAL])
    (tree / HEADER).unlink()
    run_hipls("check", "--style", "header", ".", cwd=tree, status=1)
    port(tree)
    assert snapshot(tree, without=[JOURNAL]) == before


def test_a_header_in_the_first_format_is_read_and_its_own_lines_are_kept(tmp_path):
    header = (
        "#define MINE 1\r\n/* hipls: begin 1 */\r\n"
        "#  define cudaFree   hipFree\r\n/* hipls: end */\r\n// mine\r\n"
    )
    write_tree(tmp_path, {HEADER: header, "a.cu": INCLUDE + "void f() { cudaFree(0); cudaDeviceReset(); }\n"})
    assert [each["message"].split()[3] for each in to_do(tmp_path)] == ["cudaDeviceReset"]
    port(tmp_path)
    text = (tmp_path / HEADER).read_bytes()
    assert text.startswith(b"#define MINE 1\r\n") and text.endswith(
        b"hipFree\r\n/* hipls: end */\r\n// mine\r\n"
    )


def test_the_header_goes_to_the_root_or_where_the_settings_say(tmp_path):
    for settings, folder in (("{}", "."), ('{"headerFolder": "include"}', "include")):
        tree = write_tree(
            tmp_path / str(len(folder)), {".hipls.json": settings, "src/a.cu": CUDA, "include/a.h": ""}
        )
        port(tree, "src")
        assert [path.parent for path in tree.rglob(HEADER)] == [tree / folder]
        assert to_do(tree) == []


def test_a_printed_port_says_when_the_header_must_grow(tree):
    write_tree(tree, {"new.cu": "void f() { cudaDeviceReset(); }\n"})
    done = run_hipls("port", "new.cu", cwd=tree)
    assert done.stdout.startswith(INCLUDE.encode()) and f"missing from {HEADER}".encode() in done.stderr


AWKWARD = {
    "macro": f"#define SUM(n) \\\n  do {{ cudaFree(0); \\\n    n += {SHUFFLE}; \\\n  }} while (0)\n",
    "arguments over lines": (
        f"#define ID(x) x\n__device__ int f(int n) {{\n  return ID(1 +\n    {SHUFFLE} +\n    2);\n}}\n"
    ),
    "comments over lines": f"__device__ int f(int n) {{ /* a\n  b */ return {SHUFFLE}; /* c\n  d */\n}}\n",
    "raw string": f'__device__ int f(int n) {{ auto s = R"(\n#endif\n)"; return {SHUFFLE}; }}\n',
    "opening brace": (
        f"__device__ int f(int n) {{\n  if ({SHUFFLE}) {{\n    n++;\n"
        f"  }} else {{\n    n = {SHUFFLE}; }}\n  return n;\n}}\n"
    ),
    "#if among arguments": (
        "__device__ int f(int n) {\n  return __shfl_down_sync(0xffffffff,\n"
        "#if A\n  n,\n#else\n  -n,\n#endif\n  16);\n}\n"
    ),
    "no last newline": f"__device__ int f(int n) {{ return {SHUFFLE}; }} // end",
    "name in a condition": (
        "#include <cuda_runtime.h>\n#ifdef cudaStreamPerThread // why\n"
        "int a;\n#elif defined(cudaEventDefault)\nint b;\n#endif\n"
    ),
    "probe": "#if __has_include(<cuda_fp16.h>)\n#include <cuda_fp16.h>\n#endif\n",
    "pasted name": "#define CALL(name) cuda##name\nvoid f() { CALL(Free)(0); cudaFree(0); }\n",
    "qualified name": (
        "#include <cub/cub.cuh>\n#include <thrust/execution_policy.h>\n"
        "using R = cub::BlockReduce<int, 64>;\nauto p = thrust::cuda::par;\n"
    ),
    "silenced neighbour": (
        f"__device__ int f(int n) {{\n  // hipls-ignore: no-equivalent\n"
        f"  return {SHUFFLE} + cudaVDPAUGetDevice;\n}}\n"
    ),
    "guards of its own": (
        "#ifdef __HIP_PLATFORM_AMD__\n#include <cublas_v2.h>\n#else\n"
        "#include <cudnn.h>\n#endif\nvoid f() { cudaFree(0); }\n"
    ),
    "steered past": (
        '__global__ void k(int *n) {\n#if __CUDA_ARCH__ >= 800\n  asm("wgmma.fence.sync.aligned;");\n'
        "  *n = cudaErrorNotReady;\n#else\n  *n = 2;\n#endif\n}\n"
    ),
    "disabled": f"#if 0\nvoid f() {{ cudaFree(0); }}\n#endif\n{NEEDS_SUPPORT}",
}


def test_awkward_places_for_a_guard(tmp_path):
    files = {f"{index}.cu": text for index, text in enumerate(AWKWARD.values())}
    assert_serves_both(write_tree(tmp_path / "original", files), tmp_path, "--fixes", "all")
    assert to_do(tmp_path / "header") == []


def rule_examples():
    """The first file of each case of each rule, where that is all that the case has."""
    for cases in sorted((ROOT / "tests").rglob("*.cases")):
        for index, case in enumerate(re.split(r"^## ", cases.read_text(), flags=re.M)):
            files = re.findall(r"^--- (\S+\.\w+)\n(.*?)(?=^--- |\Z)", case, flags=re.M | re.S)
            if len(files) == 1 and re.search(r"\.(cu|cuh|h|cpp)$", files[0][0]):
                yield f"{cases.stem}-{index}/{files[0][0]}", re.sub("[«»]", "", files[0][1])


@pytest.mark.slow
def test_the_fixes_of_every_rule_go_under_guards(tmp_path):
    files = dict(rule_examples())
    assert len(files) > 50
    assert_serves_both(write_tree(tmp_path / "original", files), tmp_path, "--fixes", "all", *WITH_ROCM)


@pytest.mark.slow
def test_a_printed_port_stands_alone(tmp_path):
    ported = run_hipls(
        "port", "--style", "header", *WITH_ROCM, "-", stdin=CUDA + NEEDS_SUPPORT, cwd=tmp_path
    ).stdout
    assert b"cudaFree(block)" in ported
    assert_compiles(write_tree(tmp_path, {"a.cu": ported}) / "a.cu", gpus=["gfx90a"])


@pytest.mark.slow
def test_darknet_compiles_as_hip_and_is_unchanged_for_nvidia(tmp_path):
    original = tmp_path / "original"
    for folder in ("src", "include"):
        shutil.copytree(DARKNET / folder, original / folder)
    assert_serves_both(original, tmp_path, *WITH_ROCM)
    tree = tmp_path / "header"
    flags = ["-DGPU", "-I", tree / "include", "-I", tree / "src"]
    everything = "".join(f'#include "src/{path.name}"\n' for path in sorted(tree.glob("src/*_kernels.cu")))
    assert not hip_errors(write_tree(tree, {"all.cu": everything}) / "all.cu", *flags)
    flags.append("-D__half=short")  # hiprand.h names it, and C has no such type
    host = ["cc", "-fsyntax-only", "-D__HIP_PLATFORM_AMD__", "-isystem", WITH_ROCM[1] / "include", *flags]
    subprocess.run(
        [*host, "-Werror=implicit-function-declaration", tree / "src/cuda.c", tree / "src/gemm.c"], check=True
    )
