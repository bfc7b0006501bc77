"""Runs libclang on a made-up file, and remembers results between runs."""

import functools
import hashlib
import pickle
import subprocess
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from clang import cindex

from tools.mappings.kits import Kit

T = TypeVar("T")

MAIN_FILE = "main.cpp"
KEEP_GOING = 0x200  # past a missing header too; the bindings have no name for it


@functools.cache
def resource_folder() -> str:
    return subprocess.check_output(["clang-19", "-print-resource-dir"], text=True).strip()


def common_flags(kit: Kit) -> list[str]:
    includes = [f"-I{folder}" for folder in kit.include_folders]
    return ["-std=c++17", "-ferror-limit=0", "-w", "-resource-dir", resource_folder(), *includes]


def hip_flags(kit: Kit, macros: Iterable[str]) -> list[str]:
    return [
        *("-x", "hip", "--offload-arch=gfx90a", "--cuda-host-only", "-nogpulib", "-nogpuinc"),
        *("-isystem", f"{resource_folder()}/include/cuda_wrappers"),
        *common_flags(kit),
        *(f"-D{macro}" for macro in sorted(macros)),
    ]


def cuda_flags(kit: Kit, for_device: bool) -> list[str]:
    """Plain C++, since no one clang knows every CUDA. Only declarations are wanted."""
    device = ["-D__CUDACC__", "-D__CUDA_ARCH__=900", "-D__CUDA_ARCH_LIST__=900"]
    return ["-x", "c++", *common_flags(kit), *(device if for_device else [])]


def include_lines(kit: Kit, headers: Iterable[str]) -> list[str]:
    return [f"#include <{header}>" for header in dict.fromkeys(headers) if kit.part_with(header)]


def parse(lines: Sequence[str], flags: Sequence[str], declarations_only: bool) -> Any:
    unit = cindex.TranslationUnit
    skimming = unit.PARSE_DETAILED_PROCESSING_RECORD | unit.PARSE_SKIP_FUNCTION_BODIES
    return cindex.Index.create().parse(
        MAIN_FILE,
        list(flags),
        unsaved_files=[(MAIN_FILE, "\n".join(lines) + "\n")],
        options=KEEP_GOING | (skimming if declarations_only else 0),
    )


class Cache:
    """Results by their inputs. Changing the module that computes one renews it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, module: str, inputs: object, compute: Callable[[], T]) -> T:
        key = hashlib.sha256(Path(module).read_bytes() + repr(inputs).encode()).hexdigest()
        path = self.folder / key[:24]
        if not path.exists():
            path.with_suffix(".new").write_bytes(pickle.dumps(compute()))
            path.with_suffix(".new").rename(path)
        result: T = pickle.loads(path.read_bytes())
        return result


def failing_probes(
    cache: Cache, kit: Kit, headers: Sequence[str], macros: Iterable[str], probes: Iterable[str]
) -> set[str]:
    """Those of the one-line `probes` that do not compile as HIP, each in a namespace of its own."""
    opening = ["#include <__clang_hip_runtime_wrapper.h>", *include_lines(kit, headers)]
    opening.append("template <class T> __attribute__((host, device)) T &some();")
    ordered = sorted(set(probes))
    lines = opening + [f"namespace probe{number} {{ {probe} }}" for number, probe in enumerate(ordered)]
    flags = hip_flags(kit, macros)

    def compile_all() -> set[str]:
        failing = set()
        for problem in parse(lines, flags, declarations_only=False).diagnostics:
            if problem.severity < cindex.Diagnostic.Error:
                continue
            for place in (problem.location, *(note.location for note in problem.children)):
                if place.file and place.file.name == MAIN_FILE and place.line > len(opening):
                    failing.add(ordered[place.line - len(opening) - 1])
                    break
        return failing

    return cache.get(__file__, (kit, lines, flags), compile_all) if ordered else set()
