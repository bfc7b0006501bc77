"""Every support piece compiles on each ROCm, for each kind of GPU, and under PyTorch's macros."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.hip import base_command, hip_errors
from support.paths import MAIN_ROCM, OLDEST_ROCM, ROOT

pytestmark = pytest.mark.slow

PIECES = sorted((ROOT / "server/support").glob("*/*.hip"))
AS_PYTORCH = ("-D__HIP_NO_HALF_CONVERSIONS__=1", "-D__HIP_NO_HALF_OPERATORS__=1")
TEMPLATE = re.compile(
    r"^template <[^;{]*?\b(?!__|sizeof|alignas|decltype|operator|ext_vector|[A-Z])(\w+)\(", re.MULTILINE
)


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pieces")
    names = [f"{piece.parent.name}/{piece.name}" for piece in PIECES]
    for name, piece in zip(names, PIECES, strict=True):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("#pragma once\n" + piece.read_text())
    (folder / "all_pieces.h").write_text("".join(f'#include "{name}"\n' for name in names))
    return Path(shutil.copy(Path(__file__).with_name("uses.hip"), folder))


@pytest.mark.parametrize(
    ("rocm", "gpu", "flags"),
    [
        (MAIN_ROCM, "gfx90a", AS_PYTORCH),
        (MAIN_ROCM, "gfx1100", ("-std=c++11",)),
        (MAIN_ROCM, "gfx1250", ()),
        (OLDEST_ROCM, "gfx942", ("-std=c++14",)),
        (OLDEST_ROCM, "gfx1100", AS_PYTORCH),
    ],
    ids=["7.2 PyTorch", "7.2 C++11", "7.2 gfx1250", "6.4 C++14", "6.4 PyTorch"],
)
def test_device_code_is_generated(rocm, gpu, flags, uses):
    everything = ("-DHIP_ENABLE_WARP_SYNC_BUILTINS", f"-I{uses.parent}", "-O0", *flags)
    assert hip_errors(uses, *everything, gpu=gpu, rocm=rocm) == ""


def test_the_host_pass_compiles(rocm, uses):
    flags = ("-DHIP_ENABLE_WARP_SYNC_BUILTINS", f"-I{uses.parent}", *AS_PYTORCH)
    assert hip_errors(uses, *flags, side="host", rocm=rocm) == ""


def test_no_template_is_left_out(uses):
    flags = ("-include", "__clang_hip_runtime_wrapper.h", f"-I{uses.parent}", "-O0", "-S", "-emit-llvm")
    flags += ("-Xclang", "-disable-llvm-passes")  # which would inline some
    code = "".join(
        subprocess.check_output([*base_command("gfx1100", side), *flags, "-o-", uses], text=True)
        for side in ("device", "host")
    )
    templates = {name for piece in PIECES for name in TEMPLATE.findall(piece.read_text())}
    assert len(templates) > 50
    assert sorted(name for name in templates if f"{len(name)}{name}I" not in code) == []


@pytest.mark.parametrize("compiler", [("g++", "-xc++", "-std=c++11"), ("gcc", "-xc")], ids=["C++", "C"])
def test_a_host_file_can_include_them_all(compiler, rocm, uses):
    """One header holds all the pieces of a project, so each must suit every file that needs one."""
    flags = ("-D__HIP_PLATFORM_AMD__", "-isystem", rocm.path / "include", f"-I{uses.parent}")
    text = '#include "all_pieces.h"\nint main(void) { return 0; }\n'
    command = [*compiler, *flags, "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.stderr == ""
