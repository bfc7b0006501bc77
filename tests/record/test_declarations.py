"""The recorder builds without the vendors' headers. What it declares must agree with them."""

import re
import subprocess

import pytest
from support.cli import write_tree
from support.paths import BUILD, CUDA_PATH, MAIN_ROCM, ROOT, TOOLS

pytestmark = pytest.mark.slow

RECORDER = ROOT / "recorder"
COMPILE = ["clang-19", "-std=c17", "-D_GNU_SOURCE", "-Werror", "-Wno-deprecated-declarations"]
OURS = [f"-I{ROOT}", f"-I{ROOT}/server"]
HIP = ["-D__HIP_PLATFORM_AMD__", f"-isystem{MAIN_ROCM.path}/include"]
HIP_HEADERS = "#include <hip/hip_runtime_api.h>\n"
CUDA = [f"-isystem{CUDA_PATH}/include", f"-isystem{TOOLS}/cupti/include"]
CUDA_HEADERS = "#include <cuda.h>\n#include <cupti.h>\n"
# Without a toolkit, the tests have the headers of CUDA 11.8, which lack these.
FROM_CUDA_12 = r"cuLibrary|cuKernel|cuFuncGetParamInfo|CUkernel|cuStreamBeginCaptureToGraph"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def newer_than_cuda_headers(text):
    version = re.search(r"#define CUDA_VERSION (\d+)", (CUDA_PATH / "include/cuda.h").read_text())
    return int(version[1]) < 12040 and re.search(FROM_CUDA_12, text)


def measures(header):
    """Expressions for each constant, the size of each plain type, and the place and size of each member."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
    yield from re.findall(r"(\w+) = \d+", text)
    for names in re.findall(r"typedef unsigned (?:long long )?([\w,\s]+);", text):
        yield from (f"sizeof({name})" for name in re.findall(r"\w+", names))
    for body, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", text, re.S):
        for member in re.findall(r"(\w+)[,;]", body):
            yield from (f"offsetof({name}, {member})", f"sizeof((({name} *)0)->{member})")


@pytest.mark.parametrize(
    ("header", "real", "flags"),
    [("amd/hip_types.h", HIP_HEADERS, HIP), ("nvidia/cuda_types.h", CUDA_HEADERS, CUDA)],
    ids=["HIP", "CUDA"],
)
def test_types_and_constants(tmp_path, header, real, flags):
    expressions = [each for each in measures(RECORDER / header) if not newer_than_cuda_headers(each)]
    assert len(expressions) > 90
    lines = "".join(f'printf("%s = %d\\n", "{each}", (int){each});\n' for each in expressions)

    def values(includes):
        source = f"{includes}#include <stddef.h>\n#include <stdio.h>\nint main(void) {{\n{lines}}}\n"
        run(*COMPILE, *OURS, *flags, "-x", "c", "-", "-o", tmp_path / "print", input=source)
        return run(tmp_path / "print").splitlines()

    assert values(f'#include "recorder/{header}"\n') == values(real)


def test_the_hooks_compile_against_the_real_hip(tmp_path):
    """A hook whose signature is not the header's conflicts with it."""
    # hip_ext.h is C++, so its one function that has a hook is copied out of it.
    extension = (MAIN_ROCM.path / "include/hip/hip_ext.h").read_text()
    declaration = re.search(r"hipError_t hipExtModuleLaunchKernel\([^;]*;", extension)[0]
    write_tree(tmp_path, {"recorder/amd/hip_types.h": f"#pragma once\n{HIP_HEADERS}{declaration}\n"})
    command = [*COMPILE, f"-I{tmp_path}", *OURS, *HIP, "-fsyntax-only", "-Wno-ignored-attributes"]
    run(*command, *RECORDER.glob("amd/*.c"))
    wrong = '#include "recorder/amd/runtime.h"\nHOOK(hipFree, (int start), (start), NOTHING, NOTHING)\n'
    assert (
        "conflicting types"
        in subprocess.run([*command, "-xc", "-"], input=wrong, capture_output=True, text=True).stderr
    )


def functions_in(library, *flags):
    return {line.split()[-1].partition("@")[0] for line in run("nm", "-D", *flags, library).splitlines()}


def test_rocm_exports_and_declares_each_hook():
    hooks = functions_in(BUILD / "libhipls-recorder.so", "--defined-only") - {"InitializeInjection"}
    sources = "".join(path.read_text() for path in RECORDER.glob("amd/*.c"))
    called = set(re.findall(r"REAL\((\w+)\)", sources)) - {"name", "hipls_parameter_size"}
    assert len(hooks) > 80 and len(called) > 5
    assert (hooks | called) - functions_in(MAIN_ROCM.path / "lib/libamdhip64.so", "--defined-only") == set()
    declared = set(re.findall(r"\w+", run(*COMPILE, *HIP, "-E", "-xc", "-", input=HIP_HEADERS)))
    # Clang calls the first without a header, and the test above has the other.
    assert [
        name for name in (hooks | called) - declared if not re.match("__hipRegister|.*ExtModule", name)
    ] == []


def test_the_recorder_needs_neither_vendor():
    needed = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", BUILD / "libhipls-recorder.so"))
    assert (
        "libc.so.6" in needed
        and [name for name in needed if not re.match(r"libc\.|ld-|libpthread|libdl", name)] == []
    )


def test_the_functions_of_the_driver_and_of_cupti(tmp_path):
    write_tree(tmp_path, {"recorder/nvidia/cuda_types.h": CUDA_HEADERS})
    header = (RECORDER / "nvidia/driver.h").read_text().replace("\\\n", " ")
    functions = re.findall(r"X\((cu\w+), ([^)]*)\)", header)
    assert len(functions) > 15
    checks = [
        f'_Static_assert(_Generic(&{name}, unsigned (*)({parameters}): 1, default: 0), "{name}");\n'
        for name, parameters in functions
        if not newer_than_cuda_headers(name)
    ]
    run(*COMPILE, *CUDA, "-fsyntax-only", "-xc", "-", input=CUDA_HEADERS + "".join(checks))


def test_the_ptx_is_that_of_its_source():
    assert (RECORDER / "nvidia/jobs_kernel.ptx").read_text() == run(ROOT / "tools/recorder-ptx")
