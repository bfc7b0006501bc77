"""With no compile database, the compiler check takes its units and flags from the build files."""

import pytest
from support.cli import write_tree
from support.compiler import Verified

# Host code, which needs no precompiled header for each set of macros.
SOURCES = {
    ".git": "",
    "src/a.cpp": '#include <cuda_runtime.h>\n#include "config.h"\nusing Own = int;\n#include "part.cu"\n'
    'static_assert(RIGHT && LEVEL == 3 && __cplusplus == 202002, "");\n',
    "src/part.cu": "Own fragment() { return cudaDeviceSynchronize(); }\n",
    "src/near/config.h": "#define RIGHT 0\n",
    "src/kernel.cu.in": "__global__ void k() { int a[@SIZE@]; }\n",
}
BUILDS = {
    "cmake": {
        "CMakeLists.txt": "set(VALUE 1)\nset(CMAKE_CXX_STANDARD 20)\n"
        "configure_file(config.h.in made/config.h)\n"
        "include_directories(${CMAKE_BINARY_DIR}/made)\nadd_subdirectory(src)\n",
        "config.h.in": "#define RIGHT @VALUE@\n",
        "src/CMakeLists.txt": "add_library(a a.cpp)\ntarget_compile_definitions(a PRIVATE LEVEL=3)\n",
    },
    "make": {
        "Makefile": "include flags.mk\nall: src/a.o\n",
        "flags.mk": "N = 3\nCXXFLAGS = -std=c++20 -Iright -DLEVEL=$(N)\n",
        "right/config.h": "#define RIGHT 1\n",
    },
}


@pytest.mark.parametrize("build", BUILDS)
def test_units_and_flags(build, tmp_path):
    run = Verified(write_tree(tmp_path, {**SOURCES, **BUILDS[build]}), ".")
    assert (run.findings, run.score) == ([], (1, 1))
