"""--verify on the command line."""

import shutil
import subprocess

import pytest
from support.cli import WITH_ROCM, run_hipls, write_tree
from support.compiler import KERNEL, NO_TOOLKIT, OWN_NAME, Verified, libclangs
from support.paths import DARKNET, HIPLS, OLDEST_ROCM, ROCM_PATH

BROKEN = "#include <cuda_runtime.h>\nvoid f() {\n  cudaDeviceSynchronize(); nothing_declares_this();\n}\n"


def test_counts_units_and_carries_errors_to_the_cuda_text(tmp_path):
    write_tree(
        tmp_path,
        {
            "good.cu": KERNEL,
            "bad.cu": KERNEL + BROKEN,
            "host.c": "#include <cuda_runtime.h>\nint f(void *p) { int *q = p; return cudaFree(q); }\n",
            "plain.cpp": "int f() { return not_about_the_gpu; }\n",
        },
    )
    run = Verified(tmp_path)
    assert (run.score, run.status, run.places) == ((2, 3), 1, [("bad.cu", 4, "hip-compile")])
    assert run.findings[0]["column"] == BROKEN.splitlines()[2].index("nothing") + 1
    assert run.findings[0]["message"].startswith("after porting: use of undeclared identifier")


def test_every_gpu_and_the_host_are_parsed(tmp_path):
    text = (
        KERNEL + "#ifdef __gfx1100__\nint a = only_there;\n#endif\n"
        "#ifndef __HIP_DEVICE_COMPILE__\nint b = only_on_the_host;\n#endif\nint c = everywhere;\n"
    )
    run = Verified(write_tree(tmp_path, {"a.cu": text}), gpus=("gfx90a", "gfx1100"))
    assert [(each["line"], each["message"].partition("(for ")[2]) for each in run.findings] == [
        (3, "gfx1100)"),
        (6, "the host)"),
        (8, ""),
    ]


def test_an_error_in_a_header_stands_once_on_its_line_or_on_the_include(tmp_path):
    unit = '#include "outer.cuh"\n' + KERNEL
    write_tree(
        tmp_path, {"a.cu": unit, "b.cu": unit, "outer.cuh": '\n#include "inner.cuh"\n', "inner.cuh": BROKEN}
    )
    assert Verified(tmp_path).places == [("inner.cuh", 3, "hip-compile")]
    alone = Verified(tmp_path, "a.cu")
    assert alone.places == [("a.cu", 1, "hip-compile")]
    assert "in inner.cuh:3, included from outer.cuh:2: use of undeclared" in alone.findings[0]["message"]


def test_an_error_in_a_toolkit_template_stands_where_it_is_asked_for(tmp_path):
    text = "#include <algorithm>\nstruct Odd {};\n__global__ void k(Odd *p) {\n  std::max(*p, *p);\n}\n"
    run = Verified(write_tree(tmp_path, {"a.cu": text}))
    assert run.places == [("a.cu", 4, "hip-compile")]


def test_ptx_that_stays_fails_the_units_whose_kernels_reach_it(tmp_path):
    header = (
        '#define NOVEL(x) asm("add.novel.u32 %0, %0, 1;" : "+r"(x))\n'
        "template <class T> struct Step { __device__ void operator()(T &x) const { NOVEL(x); } };\n"
        "template <class F> __global__ void apply(F step, int *p) { step(*p); }\n"
        "__device__ inline void unused(int x) { NOVEL(x); }\n"
    )
    opening = '#include "step.cuh"\n'
    files = {
        "step.cuh": header,
        "reaches.cu": opening + "void run(int *p) { apply<<<1, 1>>>(Step<int>(), p); }\n",
        "exports.cu": opening + "__device__ void shared(int x) { unused(x); }\n",
        "spared.cu": opening + KERNEL,
    }
    write_tree(tmp_path, files)
    assert Verified(tmp_path).score == (1, 3)
    errors = [each for each in Verified(tmp_path, "reaches.cu").all if each["severity"] == "error"]
    assert [(each["line"], each["code"]) for each in errors] == [(1, "inline-ptx")]


def test_the_switch_that_the_port_assumes_is_on_in_the_check(tmp_path):
    text = (
        "#ifdef LIB_WITH_HIP\ntypedef struct ihipStream_t *Queue;\n#else\n"
        "typedef struct CUstream_st *Queue;\n#endif\n"
        "void wait(Queue queue) { cudaStreamSynchronize(queue); }\n"
    )
    assert Verified(write_tree(tmp_path, {"a.cu": text})).score == (1, 1)


def test_what_a_rule_has_said_is_not_repeated(tmp_path):
    text = "#define PROFILE cudaVDPAUGetDevice(0, 0, 0)\n" + KERNEL + "void f() {\n  PROFILE;\n}\n"
    run = Verified(
        write_tree(tmp_path, {"a.cu": text, "b.cu": "#include <cuda/latch>\nusing cuda::latch;\n" + KERNEL})
    )
    assert (run.score, run.findings) == ((0, 2), [])
    assert {each["file"] for each in run.all if each["severity"] == "error"} == {"a.cu", "b.cu"}


def test_a_missing_include_of_the_runtime_is_not_hidden_by_the_precompiled_header(tmp_path):
    run = Verified(write_tree(tmp_path, {"a.cu": KERNEL}), "--skip", "runtime-include", "a.cu")
    assert run.score == (0, 1)


def test_a_finding_can_be_silenced_but_the_unit_still_fails(tmp_path):
    text = KERNEL + "int a = unknown; // hipls-ignore: hip-compile\n"
    run = Verified(write_tree(tmp_path, {"a.cu": text}))
    assert (run.findings, run.score, run.status) == ([], (0, 1), 1)


def test_a_header_that_a_macro_names_is_ported_too(tmp_path):
    files = {"a.cu": KERNEL + '#define NAME "b.h"\n#include NAME\n', "b.h": "cudaStream_t stream;\n"}
    assert Verified(write_tree(tmp_path, files), "a.cu").score == (1, 1)


def test_a_header_is_parsed_after_what_its_includer_has_before_it(tmp_path):
    files = {
        "a.cu": 'typedef float real;\n#define SIZE 4\n#include "b.cuh"\nint later = not_the_headers_fault;\n',
        "b.cuh": "#pragma once\n__global__ void k(real *p) { p[threadIdx.x] = SIZE; }\nint x = wrong;\n",
    }
    assert Verified(write_tree(tmp_path, files), "b.cuh").places == [("b.cuh", 3, "hip-compile")]


def test_an_includer_is_found_by_a_late_include_of_another_header(tmp_path):
    filler = "".join(f"int filler{number};\n" for number in range(200))
    files = {
        "a.cpp": '#include "other.h"\n',
        "b.cpp": f'#include "other.h"\n{filler}typedef float real;\n#include "between.h"\n{filler}',
        "other.h": "",
        "between.h": '#include "last.h"\n',
        "last.h": "#include <cuda_runtime.h>\nreal x;\nint y = wrong;\n",
    }
    assert Verified(write_tree(tmp_path, files), "last.h").places == [("last.h", 3, "hip-compile")]


def test_port_writes_its_result_and_fails_if_that_does_not_parse(tmp_path):
    flags = ("port", "--verify", *WITH_ROCM, "--arch", "gfx90a")
    done = run_hipls(*flags, "-", stdin=BROKEN, cwd=tmp_path, status=1)
    assert b"hipDeviceSynchronize" in done.stdout
    assert done.stderr.decode().startswith("<stdin>:3:28: error: after porting: ")
    assert (
        done.stderr.decode()
        .splitlines()[-1]
        .startswith("0 of 1 translation unit compiles for ROCm 7.2 on gfx90a")
    )

    write_tree(tmp_path, {"a.cu": KERNEL + "int a = unknown;\n"})
    done = run_hipls(*flags, "--write", "a.cu", cwd=tmp_path, status=1)
    line = (tmp_path / "a.cu").read_text().splitlines().index("int a = unknown;") + 1
    assert f"a.cu:{line}:9: error: after porting" in done.stderr.decode()


def test_the_compiler_decides_whose_name_it_is(tmp_path):
    write_tree(tmp_path, {"a.cu": OWN_NAME})
    done = run_hipls("port", "--verify", *WITH_ROCM, "--arch", "gfx90a", "a.cu", cwd=tmp_path)
    assert b"{ cudaFree(1); }" in done.stdout and b"{ hipFree(p); }" in done.stdout


@pytest.mark.slow
def test_darknet_needs_no_settings_and_no_toolkit(tmp_path):
    for name in ("src", "include"):
        shutil.copytree(DARKNET / name, tmp_path / name)
    shutil.copy(DARKNET / "Makefile", tmp_path)
    flags = ("port", "--verify", *WITH_ROCM, "src/activation_kernels.cu")
    done = run_hipls(*flags, cwd=tmp_path, env={"CUDA_PATH": NO_TOOLKIT})
    assert b'#include "cuda.h"' in done.stdout and b"hipPeekAtLastError" in done.stdout
    assert b"cudaPeek" not in done.stdout and b"curand" not in done.stdout and b"cublas" not in done.stdout
    assert b": error:" not in done.stderr and b"\n1 of 1 translation unit compiles" in b"\n" + done.stderr


@pytest.mark.slow
def test_two_releases_of_libclang_agree(tmp_path):
    write_tree(tmp_path, {"good.cu": KERNEL, "bad.cu": BROKEN, "own.cu": OWN_NAME})
    assert len(libclangs()) >= 2
    for major, library in libclangs().items():
        env = {"HIPLS_LIBCLANG": str(library)}
        assert f"version {major}." in run_hipls("doctor", cwd=tmp_path, env=env).stdout.decode()
        run = Verified(tmp_path, env=env, gpus=("gfx90a", "gfx1100"))
        assert (run.score, run.places) == ((2, 3), [("bad.cu", 3, "hip-compile"), ("own.cu", 4, "own-name")])


@pytest.mark.parametrize(
    ("flags", "env", "words"),
    [
        ((), {}, "hipls-fetch-headers"),
        (WITH_ROCM, {"HIPLS_LIBCLANG": "/nonexistent/libclang.so"}, "apt-get install libclang"),
        (WITH_ROCM, {"HIPLS_LIBCLANG": "libm.so.6"}, "as libclang, since it lacks"),
    ],
)
def test_says_why_it_cannot_verify_and_still_ports(tmp_path, flags, env, words):
    done = run_hipls("port", "--verify", *flags, "-", stdin=BROKEN, cwd=tmp_path, env=env, status=2)
    assert b"hipDeviceSynchronize" in done.stdout and words in done.stderr.decode()


def test_hipls_works_without_its_worker(tmp_path):
    alone = shutil.copy(HIPLS, tmp_path)
    assert b"hipls-clang is missing" in subprocess.check_output([alone, "doctor", tmp_path])
    assert b"hipDeviceSynchronize" in subprocess.check_output([alone, "port", "-"], input=BROKEN.encode())


def test_an_upgrade_of_a_system_header_is_seen_through_the_precompiled_one(tmp_path):
    rocm, env = tmp_path / "rocm", {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    shutil.copytree(ROCM_PATH / "include/hip", rocm / "include/hip")
    source = write_tree(tmp_path / "source", {"a.cu": KERNEL + "int n = NEW_IN_HIP;\n"})
    assert Verified(source, "--rocm-path", rocm, ".", env=env).score == (0, 1)
    assert list(tmp_path.glob("cache/**/*.ast"))
    with (rocm / "include/hip/hip_common.h").open("a") as header:
        header.write("#define NEW_IN_HIP 1\n")
    run = Verified(source, "--rocm-path", rocm, ".", env=env)
    assert (run.findings, run.score) == ([], (1, 1))


def test_the_header_style_is_verified_as_it_would_be_written(tmp_path):
    files = {
        "a.cu": '#include "b.h"\n' + KERNEL + "void f() { cudaFree(p); wrong(); }\n",
        "b.h": "cudaStream_t s; int *p;\n",
    }
    run = Verified(write_tree(tmp_path, files), "--style", "header", ".")
    assert (run.places, run.findings[0]["column"]) == ([("a.cu", 3, "hip-compile")], 25)


def test_a_libclang_that_is_too_old_is_not_the_codes_fault(tmp_path):
    files = {
        "rocm/include/hip/hip_runtime.h": "#include <hip/amd_detail/lanes.h>\n",
        "rocm/include/hip/amd_detail/lanes.h": "int lanes = __builtin_of_a_later_clang();\n",
        "a.cu": KERNEL,
    }
    for flags, words in (
        (("--rocm-path", "rocm"), b"too old"),
        (("--rocm-path", OLDEST_ROCM.path, "--arch", "gfx1250"), b"know the GPU"),
        ((*WITH_ROCM, "--arch", "gfx940"), b"know the GPU"),
    ):
        done = run_hipls("check", "--verify", *flags, "a.cu", cwd=write_tree(tmp_path, files), status=2)
        assert words in done.stderr and b"hip-compile" not in done.stdout
