"""The ROCm releases that scripts/setup.d unpacks, and the running of their tools."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(os.environ.get("HIPLS_TOOLS", Path(__file__).resolve().parents[2] / ".tools")).resolve()
RELEASES = ("7.2", "6.4")


class BuildError(Exception):
    """A tool is missing, or refused its input."""


@dataclass(frozen=True)
class Toolchain:
    release: str

    @property
    def rocm(self) -> Path:
        return TOOLS / f"rocm-{self.release}" / "usr"

    @property
    def llvm(self) -> Path:
        return self.rocm / "llvm"

    def run(self, tool: str, *arguments: str | Path, stdin: bytes = b"") -> bytes:
        """Returns what one of LLVM's tools prints. Its warnings and errors go to stderr."""
        program = self.llvm / "bin" / tool
        if not program.exists():
            raise BuildError(f"{program} is missing: run scripts/test")
        done = subprocess.run([program, *arguments], input=stdin, stdout=subprocess.PIPE)
        if done.returncode:
            raise BuildError(f"{tool} failed")
        return done.stdout
