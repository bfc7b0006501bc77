"""Ported projects build through their own ported build files, with hipcc, Clang and ROCm's libraries."""

import os
import shutil

import pytest
from support.builds import LENIENT_LINK, TARGET, holds_kernel, port_tree, run
from support.cli import check, run_hipls, write_tree
from support.paths import DARKNET, MAIN_ROCM, ROOT

pytestmark = pytest.mark.slow


def copy_example(name, tmp_path):
    return shutil.copytree(ROOT / "examples" / name, tmp_path / name)


def build_with_cmake(folder, *flags):
    run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", "-Wno-dev", *flags, cwd=folder)
    run("ninja", "-j1", "-C", "build", cwd=folder)
    return folder / "build"


def assert_is_hip_program(path, kernel):
    data = path.read_bytes()
    assert holds_kernel(path, kernel) and b"libamdhip64.so" in data
    assert b"libcudart" not in data


def test_cmake_example(tmp_path):
    folder = port_tree(copy_example("cmake", tmp_path))
    assert check(*TARGET, folder) == []
    assert_is_hip_program(build_with_cmake(folder) / "heat", "step")


@pytest.mark.parametrize("flags", [(), ("--rename",)], ids=["in place", "renamed"])
def test_make_example(flags, tmp_path):
    folder = port_tree(copy_example("make", tmp_path), *flags)
    assert check(*TARGET, folder) == []
    run("make", cwd=folder)
    assert_is_hip_program(folder / "pi", "count_in_block")


PROGRAM = {
    "main.cpp": "#include <cuda_runtime.h>\nvoid launch();\n"
    "int main() { launch(); return cudaDeviceSynchronize(); }\n",
    "kernel.cu": "#if !defined FROM_FLAGS || !defined FROM_OPTIONS\n#error\n#endif\n"
    "__global__ void fill() {}\nvoid launch() { fill<<<1, 1>>>(); }\n",
}


def test_old_find_cuda_module(tmp_path):
    lists = """
        cmake_minimum_required(VERSION 3.5)
        project(old)
        find_package(CUDA 8.0 REQUIRED)
        set(CUDA_NVCC_FLAGS "${CUDA_NVCC_FLAGS} -DFROM_FLAGS --use_fast_math" -arch=sm_60)
        file(GLOB SOURCES *.cpp *.cu)
        cuda_add_executable(old ${SOURCES} OPTIONS -lineinfo -DFROM_OPTIONS)
    """
    folder = port_tree(write_tree(tmp_path, {**PROGRAM, "CMakeLists.txt": lists}))
    assert_is_hip_program(build_with_cmake(folder, "-DCMAKE_HIP_ARCHITECTURES=gfx90a") / "old", "fill")


def test_hipcc_takes_every_flag_that_a_fix_writes(tmp_path):
    makefile = (
        "FLAGS = -arch=sm_80 --use_fast_math -fmad=false --default-stream per-thread -G -lineinfo \\\n"
        "  -DFROM_FLAGS -DFROM_OPTIONS \\\n"
        "  -res-usage -x cu -std c++17 --optimize 1 --include-path .,/usr/include --system-include /tmp \\\n"
        "  --pre-include stdio.h -Xcompiler -Ofast,-Wall -t 2 --extended-lambda -Werror all-warnings\n"
        "app: main.o kernel.o\n"
        "\tnvcc -arch=sm_80 $^ -Xlinker=--allow-shlib-undefined,-O1 --output-file $@\n"
        "kernel.o: kernel.cu\n"
        "\tnvcc $(FLAGS) -dc $< -o $@\n"
        "main.o: main.cpp\n"
        "\t$(CXX) -c $<\n"
    )
    folder = port_tree(write_tree(tmp_path, {**PROGRAM, "Makefile": makefile}))
    run("make", cwd=folder)
    assert_is_hip_program(folder / "app", "fill")


def test_darknet(tmp_path):
    """Its whole build takes a minute; HIPLS_WHOLE_DARKNET=1 runs it."""
    folder = shutil.copytree(DARKNET, tmp_path / "darknet", ignore=shutil.ignore_patterns("cfg", "data"))
    port_tree(folder)
    left = [each for each in check(*TARGET, folder) if each["severity"] in ("error", "warning")]
    others = [each["message"] for each in left if "cudnn" not in each["message"].lower()]
    assert len(left) > len(others) == 1 and "The same seed gives other numbers" in others[0], others

    make = ("make", "GPU=1", f"CC=gcc {LENIENT_LINK}")
    if os.environ.get("HIPLS_WHOLE_DARKNET"):
        run(*make, cwd=folder)
        assert_is_hip_program(folder / "darknet", "im2col_gpu_kernel")
    else:
        run(*make, "obj", "obj/cuda.o", "obj/gemm.o", "obj/im2col_kernels.o", cwd=folder)
        assert b"amdhsa--gfx90a" in (folder / "obj/im2col_kernels.o").read_bytes()


def test_header_style_builds_for_amd_on_request(tmp_path):
    make = port_tree(copy_example("make", tmp_path), "--style", "header")
    assert run("make", "--dry-run", cwd=make) == run("make", "--dry-run", cwd=ROOT / "examples/make")
    run("make", "USE_HIP=1", cwd=make)
    assert_is_hip_program(make / "pi", "count_in_block")

    cmake = port_tree(copy_example("cmake", tmp_path), "--style", "header")
    assert_is_hip_program(build_with_cmake(cmake, "-DUSE_HIP=ON") / "heat", "step")


def test_a_port_with_libraries_links_on_each_release(rocm, tmp_path):
    """It pins a standard that rocPRIM refuses, and uses a library for each call."""
    with_lt = rocm is MAIN_ROCM  # Debian has no hipBLASLt for ROCm 6.4
    source = """#include <cub/block/block_reduce.cuh>
#include <cufft.h>
#include <cusparse.h>
__global__ void sum(int *x) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  *x = Reduce(storage).Sum(x[threadIdx.x]);
}
int main() {
  sum<<<1, 64>>>(nullptr);
  return cufftCreate(nullptr) + cusparseCreate(nullptr)MORE;
}
"""
    libraries = ["fft", "sparse", *["blasLt"] * with_lt]
    link_flags = " ".join(f"-lcu{name}" for name in libraries)
    files = {
        "Makefile": f"sum: sum.cu\n\tnvcc -std=c++11 -arch=sm_80 sum.cu -o sum {link_flags}\n",
        "sum.cu": "#include <cublasLt.h>\n" * with_lt
        + source.replace("MORE", " + cublasLtCreate(nullptr)" * with_lt),
    }
    target = ("--rocm-version", rocm.release) if with_lt else ()
    run_hipls("port", "--write", "--no-backup", "--arch", "gfx90a", *target, write_tree(tmp_path, files))
    run("make", cwd=tmp_path, rocm=rocm)
    assert_is_hip_program(tmp_path / "sum", "sum")
    assert [
        name
        for name in libraries
        if f"libhip{name.lower()}.so".encode() not in (tmp_path / "sum").read_bytes()
    ] == []
