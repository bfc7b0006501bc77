"""Ports a project, and runs its own build with the test toolchain."""

import os
import subprocess

from support.cli import run_hipls
from support.paths import MAIN_ROCM

ROCM = MAIN_ROCM.path
TARGET = ("--arch", "gfx90a", "--rocm-path", ROCM)
# ROCm's libraries here were built for a newer C library, and come without those that they load.
LENIENT_LINK = "-Wl,--allow-shlib-undefined"


def environment_for(rocm):
    return {
        **os.environ,
        "PATH": f"{rocm.path}/bin:{os.environ['PATH']}",
        "ROCM_PATH": str(rocm.path),
        "HIPCXX": rocm.clangxx,
        "HIPFLAGS": f"--rocm-path={rocm.path} {LENIENT_LINK} -Wno-unused-command-line-argument",
        "HIPCC_LINK_FLAGS_APPEND": LENIENT_LINK,
        "LDFLAGS": LENIENT_LINK,
    }


def run(*command, cwd, rocm=MAIN_ROCM):
    done = subprocess.run(command, cwd=cwd, env=environment_for(rocm), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def port_tree(folder, *flags):
    run_hipls("port", "--write", "--no-backup", *TARGET, *flags, folder)
    return folder


def holds_kernel(path, kernel, gpu="gfx90a"):
    data = path.read_bytes()
    names = [name for name in data.split(b"\0") if name.endswith(b".kd")]
    return f"amdgcn-amd-amdhsa--{gpu}".encode() in data and any(kernel.encode() in name for name in names)
