"""Where the build and the tools are. scripts/test sets both up."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HIPLS_BUILD", ROOT / "build")).resolve()
TOOLS = Path(os.environ.get("HIPLS_TOOLS", ROOT / ".tools")).resolve()

HIPLS = BUILD / "hipls"
SYSROOT = TOOLS / "rocm"
ROCM_PATH = SYSROOT / "usr"
HIPIFY_PERL = ROCM_PATH / "bin/hipify-perl"
CUDA_PATH = TOOLS / "cuda" if (TOOLS / "cuda").is_dir() else Path("/usr/local/cuda")
DARKNET = TOOLS / "darknet"
