"""Builds the runner's own library, once for each state of its sources."""

import fcntl
import hashlib
from collections.abc import Iterable
from pathlib import Path

from tools.runner.toolchain import RELEASES, TOOLS, Toolchain

SOURCES = Path(__file__).resolve().parent
CACHE = TOOLS / "runner"
# The newest LLVM reads the bitcode of the older ones.
TOOLCHAIN = Toolchain(RELEASES[0])


def digest(paths: Iterable[Path], *more: str) -> str:
    parts = [*(path.read_bytes() for path in paths), *(text.encode() for text in more)]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def make(target: Path, *arguments: str | Path) -> None:
    """A build that is cut short leaves no target."""
    if not target.exists():
        partial = target.with_suffix(".partial")
        TOOLCHAIN.run("clang++", *arguments, "-o", partial)
        partial.rename(target)


def runtime_library() -> Path:
    """The path of libamdhip64.so. Runs that start together share the work of building it."""
    recipe = [Path(__file__), SOURCES / "compile_flags.txt", *sorted(SOURCES.glob("*/*.h"))]
    llvm = (TOOLCHAIN.llvm / "lib/libLLVM.so").resolve()
    common = digest(recipe, str(llvm))
    objects = {path: CACHE / f"{digest([path], common)}.o" for path in sorted(SOURCES.glob("*/*.cpp"))}
    library = CACHE / digest([], *(path.name for path in objects.values())) / "libamdhip64.so"
    if library.exists():
        return library

    library.parent.mkdir(parents=True, exist_ok=True)
    flags = [f"@{SOURCES}/compile_flags.txt", f"-I{SOURCES}", f"-isystem{TOOLCHAIN.rocm}/include", "-c"]
    for waiting in (fcntl.LOCK_NB, 0):
        for source, target in objects.items():
            with open(target.with_suffix(".lock"), "w") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | waiting)
                except BlockingIOError:
                    continue
                is_hot = source.parent.name in ("machine", "operations")
                make(target, *flags, "-O2" if is_hot else "-O1", source)
    with open(library.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # Calls within the library stay there, so a preloaded hook sees only the program's.
        linking = ["-shared", "-fuse-ld=lld", "-Wl,-Bsymbolic-functions", f"-Wl,-soname,{library.name}"]
        make(library, *linking, *objects.values(), llvm)
    return library
