"""Compiles HIP with a real compiler against real ROCm headers. Nothing is linked or run."""

import fcntl
import functools
import hashlib
import os
import re
import subprocess

from support.paths import MAIN_ROCM, TOOLS

CLANG = MAIN_ROCM.clang
CACHE = TOOLS / "precompiled"

# Macros and then the runtime header at the very top: precompiling just that hides no fault.
OPENING = re.compile(
    r"(?:\s|//.*\n|#define HIP\w+.*\n|#ifndef HIP\w+\n#define HIP\w+.*\n#endif\n)*"
    r"#include [<\"]hip/hip_runtime.h[>\"].*\n"
)


@functools.cache
def base_command(gpu, side, rocm=MAIN_ROCM):
    resources = subprocess.check_output([rocm.clang, "-print-resource-dir"], text=True).strip()
    return [
        rocm.clang, "-x", "hip", f"--offload-arch={gpu}", f"--cuda-{side}-only", "-nogpulib", "-nogpuinc",
        "-isystem", f"{resources}/include/cuda_wrappers", "-isystem", f"{rocm.path}/include",
        "-std=c++17", "-O1", "-w",
    ]  # fmt: skip


def precompiled(command, opening, rocm):
    lines = [line for line in opening.splitlines() if line.startswith("#")]
    text = "\n".join(["#include <__clang_hip_runtime_wrapper.h>", *lines, ""])
    installed = os.path.getmtime("/var/lib/dpkg/status")  # an upgrade may touch the system's headers
    key = repr((command, text, (rocm.sysroot / "versions.txt").read_text(), installed))
    header = CACHE / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.h"
    result = header.with_suffix(".pch")
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(header.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not result.exists():
            header.write_text(text)
            flags = ["-fpch-instantiate-templates", "-S", "-Xclang", "-emit-pch", "-o", result]
            subprocess.run([*command, *flags, header], check=True)
    return result


def hip_errors(path, *flags, gpu="gfx90a", side="device", rocm=MAIN_ROCM):
    """What the compiler prints if it refuses the file, else "". The device side goes down to an object."""
    command = base_command(gpu, side, rocm)
    opening = OPENING.match(path.read_text(errors="replace"))
    if opening and not any(str(flag).startswith("-D") for flag in flags):
        prelude = ["-include-pch", precompiled(command, opening[0], rocm)]
    else:
        prelude = ["-include", "__clang_hip_runtime_wrapper.h"]
    # -S alone copies assembly through unread, and -c would need a linker.
    output = ["-S", "-Xclang", "-emit-obj", "-o", os.devnull] if side == "device" else ["-fsyntax-only"]
    done = subprocess.run(
        [*command, *prelude, *output, *flags, path], capture_output=True, text=True, errors="replace"
    )
    return "" if done.returncode == 0 else done.stderr or f"exit {done.returncode}"


def assert_compiles(path, *flags, gpus=("gfx90a", "gfx1100"), rocm=MAIN_ROCM):
    """The host pass, and code generation for each GPU."""
    errors = hip_errors(path, *flags, side="host", rocm=rocm)
    for gpu in gpus:
        errors = errors or hip_errors(path, *flags, gpu=gpu, rocm=rocm)
    assert not errors, f"{errors}\n{path.read_text(errors='replace')}"
