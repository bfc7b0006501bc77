"""Seeded mixes of build statements: a port is stable, keeps its syntax, and spares the NVIDIA build."""

import random
import subprocess

import pytest
from support.cli import run_hipls, write_tree

FLAGS = [
    "-O3", "-DX=1", "-lineinfo", "--extended-lambda", "--use_fast_math", "-Xptxas -v", "-Xptxas=-dlcm=cg",
    "-Xcompiler -fPIC,-Wall", "-Xcompiler=-Ofast", "-gencode arch=compute_80,code=sm_80", "-arch=sm_70",
    "-rdc=true", "-G", "-ptx", "-ccbin g++", "-lcudart", "-lcuda", "-lculibos", "-lcublas", "-lcudnn",
    "-I/usr/local/cuda/include", "-L/usr/local/cuda/lib64", "-Xlinker -rpath,/opt/cuda/lib64",
]  # fmt: skip
CMAKE = [
    "enable_language(CUDA)", "find_package(CUDAToolkit 11 REQUIRED)", "find_package(CUDA)",
    "set(S a.cu b.cpp)",
    "add_library(a ${S} c.cu)", "cuda_add_library(b ${S} OPTIONS FLAGS)",
    "list(APPEND CUDA_NVCC_FLAGS FLAGS)",
    'set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} FLAGS") # why', "set(CMAKE_CUDA_ARCHITECTURES 70 80)",
    "target_compile_options(a PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:FLAGS>)",
    "target_link_libraries(a CUDA::cudart\n  CUDA::cufft # why\n  cuda)",
    "set_target_properties(a PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_STANDARD 17)",
    "include_directories(${CUDA_INCLUDE_DIRS})", "if(CUDA_FOUND)\nBLOCK\nelse()\nBLOCK\nendif()",
]  # fmt: skip
MAKE = [
    "NVCC = nvcc", "NVCC := $(CUDA_HOME)/bin/nvcc", "CUDA_HOME = /usr/local/cuda",
    "F += FLAGS", "F += FLAGS # why",
    "F += FLAGS \\\n  FLAGS", "F += $(if 1,$(strip FLAGS))", "ifeq (a,a)\nBLOCK\nelse\nBLOCK\nendif",
    "all::\n\t$(NVCC) $(F) FLAGS a.o\n\tcc -c a.c FLAGS",
]  # fmt: skip


def statements(chance, kinds, depth=0):
    lines = []
    for text in chance.choices(
        [each for each in kinds if depth < 2 or "BLOCK" not in each], k=chance.randint(1, 5)
    ):
        while " FLAGS" in text or ":FLAGS" in text:
            text = text.replace(":FLAGS", ": FLAGS").replace(
                " FLAGS", " " + " ".join(chance.sample(FLAGS, chance.randint(1, 4))), 1
            )
        while "BLOCK" in text:
            text = text.replace("BLOCK", statements(chance, kinds, depth + 1), 1)
        lines.append(text.replace(">: ", ">:"))
    return "\n".join(lines)


def dry_run(folder, *variables):
    done = subprocess.run(["make", "--dry-run", *variables], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr + (folder / "Makefile").read_text()
    return done.stdout


@pytest.mark.parametrize("fixes", ["safe", "all"])
@pytest.mark.parametrize("style", ["rewrite", "header"])
def test_mixes(style, fixes, tmp_path):
    chance = random.Random(style + fixes)
    files = {}
    for number in range(60):
        files[f"{number}/CMakeLists.txt"] = statements(chance, CMAKE) + "\n"
        files[f"{number}/Makefile"] = statements(chance, MAKE) + "\nall::\n\tnvcc $(F)\n"
    write_tree(tmp_path, files)
    folders = sorted(tmp_path.iterdir())
    commands = [dry_run(folder) for folder in folders]

    def port():
        run_hipls("port", "--write", "--no-backup", "--style", style, "--fixes", fixes, tmp_path)
        return {name: (tmp_path / name).read_text() for name in files}

    once, twice = port(), port()
    for name in files:
        assert twice[name] == once[name], files[name]
    for folder, before in zip(folders, commands, strict=True):
        after = dry_run(folder, "USE_HIP=1")
        assert not {"nvcc", "-lineinfo", "-lcudart", "-gencode", "-Xcompiler"} & set(after.split())
        assert style == "rewrite" or dry_run(folder) == before

    script = tmp_path / "all.cmake"
    script.write_text("".join(f"if(0)\n{text}endif()\n" for name, text in once.items() if "CMake" in name))
    assert subprocess.run(["cmake", "-P", script], capture_output=True, text=True).stderr == ""
