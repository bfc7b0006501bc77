"""Runs `--build` with ROCm's compiler, CMake and make."""

import re
from pathlib import Path

from support.cli import run_hipls
from support.paths import MAIN_ROCM

TARGET = ("--arch", "gfx90a", "--rocm-path", MAIN_ROCM.path)
# ROCm's libraries here were built for a newer C library, and come without those that they load.
LENIENT_LINK = "-Wl,--allow-shlib-undefined"
REAL_HEADERS = {
    "HIPFLAGS": f"--rocm-path={MAIN_ROCM.path} {LENIENT_LINK} -Wno-unused-command-line-argument",
    "HIPCC_LINK_FLAGS_APPEND": LENIENT_LINK,
    "LDFLAGS": LENIENT_LINK,
}
BARE = f"-nogpuinc -nogpulib -I{Path(__file__).parent / 'bare'} -include hip/hip_runtime.h"
BARE_HEADERS = {
    **REAL_HEADERS,
    "HIPFLAGS": f"{REAL_HEADERS['HIPFLAGS']} {BARE}",
    "HIPCC_COMPILE_FLAGS_APPEND": BARE,
}
KERNEL = "__global__ void fill(int *p) { p[0] = 1; }\n"
FINDING = re.compile(r"^(.+?:\d+):\d+: (\w+): .* \[(failed-build|\w+-kernel|kernel-resources)\]$", re.M)


def build(folder, *words, status=0, env=BARE_HEADERS):
    """What `port --write --build` prints. Clang parses only the units that fail."""
    command = ("port", "--write", "--no-verify", *TARGET, "--build", "out", *words)
    return run_hipls(*command, cwd=folder, env=env, status=status).stderr.decode()


def findings(output):
    """The build's own, as "file:line severity code"."""
    return sorted(" ".join(match) for match in FINDING.findall(output))


def makefile(*sources, flags=""):
    """For a library."""
    objects = " ".join(str(Path(source).with_suffix(".o")) for source in sources)
    return f"libwork.a: {objects}\n\tar rcs $@ $^\n%.o: %.cu\n\tnvcc -O2 -arch=sm_80 {flags} -c $< -o $@\n"


def sources_of(folder):
    """Every file but what a build makes."""
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.relative_to(folder).parts[0] != "out" and path.suffix not in (".o", ".a")
    }
