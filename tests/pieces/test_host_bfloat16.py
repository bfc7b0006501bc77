"""A host file that g++ compiles shares bfloat16 values with a file that uses ROCm's own header."""

import subprocess

import pytest
from support.cli import check, run_hipls, write_tree
from support.hip import base_command

pytestmark = pytest.mark.slow

PROJECT = {
    "values.h": """#pragma once
#include <cuda_bf16.h>
unsigned short bits_of(float number);
float sum(__nv_bfloat16 one, __nv_bfloat162 pair);
__nv_bfloat162 swapped(__nv_bfloat162 pair);
""",
    "values.cu": """#include "values.h"
unsigned short bits_of(float number) { return __nv_bfloat16_raw(__float2bfloat16(number)).x; }
float sum(__nv_bfloat16 one, __nv_bfloat162 pair) { return float(one) + float(pair.x) + float(pair.y); }
__nv_bfloat162 swapped(__nv_bfloat162 pair) { return __nv_bfloat162(pair.y, pair.x); }
""",
    "main.cpp": """#include <cstdio>
#include <cstring>
#include "values.h"
int main() {
  int wrong = 0;
  for (unsigned long long bits = 0; bits >> 32 == 0; bits += 0x4000) {
    float number;
    std::memcpy(&number, &bits, sizeof number);
    wrong += number == number && __nv_bfloat16_raw(__float2bfloat16_rn(number)).x != bits_of(number);
  }
  __nv_bfloat162 pair = __floats2bfloat162_rn(2, 4);
  __nv_bfloat16 one = 1.0f, many = 256;
  many += one;
  std::printf("%d %g %g %g %g", wrong, sum(one, pair), __low2float(swapped(pair)), float(many),
              __bfloat162float(__double2bfloat16(257.0000001)));
}
""",
}
# It has the conversion to bfloat16 that Clang calls, which GCC 12's library lacks.
CLANG_RUNTIME = "-print-libgcc-file-name", "--rtlib=compiler-rt"


@pytest.mark.parametrize("style", ["rewrite", "header"])
def test_both_sides_agree(style, rocm, tmp_path):
    run_hipls("port", "--write", "--no-backup", "--style", style, write_tree(tmp_path, PROJECT))
    assert [each for each in check(tmp_path) if each["code"] == "host-bfloat16"] == []

    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    wrapper = ("-include", "__clang_hip_runtime_wrapper.h")
    run(*base_command("gfx90a", "host", rocm), *wrapper, "-DUSE_HIP", "-fPIC", "-c", "values.cu")
    flags = ("-D__HIP_PLATFORM_AMD__", "-DUSE_HIP", "-isystem", rocm.path / "include", "-Wall", "-Werror")
    run("g++", *flags, "main.cpp", "values.o", run(rocm.clang, *CLANG_RUNTIME).strip(), "-o", "program")
    assert run("./program") == "0 7 4 256 258"
