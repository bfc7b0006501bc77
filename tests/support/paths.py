"""Where the build and the tools are. scripts/test sets both up."""

import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HIPLS_BUILD", ROOT / "build")).resolve()
TOOLS = Path(os.environ.get("HIPLS_TOOLS", ROOT / ".tools")).resolve()


@dataclass(frozen=True)
class Rocm:
    """A release that scripts/rocm-sysroot has unpacked, with the Clang that goes with it."""

    release: str
    llvm: int

    @property
    def sysroot(self):
        return TOOLS / f"rocm-{self.release}"

    @property
    def path(self):
        return self.sysroot / "usr"

    @property
    def clang(self):
        return f"clang-{self.llvm}"

    @property
    def clangxx(self):
        return f"clang++-{self.llvm}"


MAIN_ROCM = Rocm("7.2", 22)
OLDEST_ROCM = Rocm("6.4", 19)
ROCMS = (MAIN_ROCM, OLDEST_ROCM)

HIPLS = BUILD / "hipls"
SYSROOT = MAIN_ROCM.sysroot
ROCM_PATH = MAIN_ROCM.path
HIPIFY_PERL = ROCM_PATH / "bin/hipify-perl"
CUDA_PATH = TOOLS / "cuda" if (TOOLS / "cuda").is_dir() else Path("/usr/local/cuda")
DARKNET = TOOLS / "darknet"
