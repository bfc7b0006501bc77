"""Runs a small CUDA or HIP program on the CPU, with wavefronts of 32 or 64 lanes. See runner/simt.cpp."""

import re
import subprocess
from pathlib import Path

from support.paths import OLDEST_ROCM

RUNNER = Path(__file__).parent / "runner"
COMPILER = ["clang++-19", "-std=c++17", "-fno-omit-frame-pointer", "-fno-exceptions", "-U_FORTIFY_SOURCE"]
STEPPING = [
    "-O0", "-w", "-ffp-contract=off", "-fno-sanitize-link-runtime",
    "-fsanitize-coverage=bb,no-prune,trace-pc,trace-loads,trace-stores",
]  # fmt: skip
LAUNCH = re.compile(r"([\w:]+(?:<[^<>;]*>)?)\s*<<<(.*?)>>>\s*(\(.*?\));", re.DOTALL)
DYNAMIC_SHARED = re.compile(r"extern\s+__shared__\s+([\w\s]+?)\s+(\w+)\s*\[\];")


class TrapError(Exception):
    """A kernel failed an assertion, or hung."""


def as_cpp(text):
    text = LAUNCH.sub(r"simt::shape(\2) << [&] { \1\3; };", text)
    return DYNAMIC_SHARED.sub(r"\1 *\2 = static_cast<\1 *>(simt::dynamic_shared());", text)


class Runner:
    """Each method returns what the program prints."""

    def __init__(self, folder):
        self.folder = folder
        self.scheduler = folder / "simt.o"
        flags = ["-O1", "-fno-optimize-sibling-calls", "-Wall", "-Wextra", "-Werror", "-c"]
        subprocess.run([*COMPILER, *flags, RUNNER / "simt.cpp", "-o", self.scheduler], check=True)

    def cuda(self, text):
        return self._run(text, 32, "-I", RUNNER / "nvidia", "-include", "cuda_runtime.h")

    def hip(self, text, lanes, *flags):
        return self._run(
            text, lanes, "-I", RUNNER / "amd", "-idirafter", OLDEST_ROCM.path / "include", *flags
        )

    def renamed(self, text, lanes):
        """For HIP that still has CUDA's masks."""
        return self.hip(text, lanes, "-include", "renamed.h")

    def _run(self, text, lanes, *flags):
        source, program = self.folder / "program.cpp", self.folder / "program"
        source.write_text(as_cpp(text))
        command = [*COMPILER, *STEPPING, f"-DLANES={lanes}", "-I", RUNNER, *flags, "-fuse-ld=lld-19"]
        subprocess.run([*command, source, self.scheduler, "-o", program], check=True)
        done = subprocess.run([program], capture_output=True, text=True, timeout=600)
        if done.returncode == 3:
            raise TrapError(done.stderr.strip())
        done.check_returncode()
        return done.stdout
