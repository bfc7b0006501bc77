"""The list behind the rule taken-name is what the headers define."""

import re
import subprocess

import pytest
from support.paths import ROCMS, ROOT

EVENT = re.compile(
    r'^(?:# \d+ "(?P<file>.*)"|#define (?P<defined>\w+)(?![\w(])|#undef (?P<removed>\w+))', re.M
)


def plain_macros(rocm):
    include = f"{rocm.path}/include"
    command = [
        rocm.clang,
        "-x",
        "hip",
        "--offload-arch=gfx90a",
        "--cuda-device-only",
        "-nogpulib",
        "-nogpuinc",
    ]
    text = subprocess.check_output(
        [*command, "-isystem", include, "-E", "-dD", "-"], input="#include <hip/hip_runtime.h>\n", text=True
    )
    file, macros = "", set()
    for event in EVENT.finditer(text):
        file = event["file"] or file
        macros.discard(event["removed"])
        if event["defined"] and file.startswith(include):
            macros.add(event["defined"])
    return {name for name in macros if not re.search(r"^_|^CUDA_|hip", name, re.I)}


@pytest.mark.slow
def test_the_list_has_the_macros_of_each_release():
    listed = (ROOT / "mappings/lists/hip_macros.tsv").read_text().split("name:str\n")[1].split()
    assert set(listed) == set().union(*map(plain_macros, ROCMS))
