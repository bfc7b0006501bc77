"""The C library's functions that nvcc declares in every .cu file, and HIP's runtime header does not."""

import os
import re
from collections.abc import Iterator
from typing import Any

from tools.mappings.compiler import Cache, cuda_flags, hip_flags, parse
from tools.mappings.kits import Kit
from tools.mappings.scanner import kind_of

# A name is put down to the first that declares it.
C_HEADERS = ["string.h", "strings.h", "ctype.h", "time.h", "stdio.h", "stdlib.h", "math.h"]
HEADING = """\
# Written by scripts/refresh-mappings. The C library's functions that nvcc declares in every .cu file,
# and that the runtime header of the newest ROCm does not, each with the header that declares it.
name:str\theader:str
"""


def is_of_system(path: str) -> bool:
    return os.path.realpath(path).startswith("/usr/include/")


def host_functions(cache: Cache, lines: list[str], flags: list[str]) -> set[str]:
    """Those that the system's headers put into the global namespace."""

    def names_in(parent: Any) -> Iterator[str]:
        for cursor in parent.get_children():
            kind, file = kind_of(cursor), cursor.location.file
            if kind in ("LINKAGE_SPEC", "UNEXPOSED_DECL"):
                yield from names_in(cursor)
            elif kind in ("FUNCTION_DECL", "USING_DECLARATION") and file and is_of_system(file.name):
                yield cursor.spelling

    def compute() -> set[str]:
        found = names_in(parse(lines, flags, declarations_only=True).cursor)
        return {name for name in found if re.fullmatch(r"[a-z]\w*", name)}

    return cache.get(__file__, (lines, flags), compute)


def implied_list(cache: Cache, cuda: Kit, rocm: Kit) -> str:
    runtime = ["#include <__clang_hip_runtime_wrapper.h>", "#include <hip/hip_runtime.h>"]
    lost = host_functions(cache, ["#include <cuda_runtime.h>"], cuda_flags(cuda, for_device=True))
    # The device pass reads host code too, and its headers include the least.
    flags = [flag.replace("--cuda-host-only", "--cuda-device-only") for flag in hip_flags(rocm, [])]
    lost -= host_functions(cache, runtime, flags)
    rows = []
    for header in C_HEADERS:
        declared = host_functions(cache, [f"#include <{header}>"], cuda_flags(cuda, for_device=False))
        rows += [f"{name}\t{header}\n" for name in sorted(lost & declared)]
        lost -= declared
    if lost:
        raise SystemExit(f"add the header of {', '.join(sorted(lost))} to {__file__}")
    return HEADING + "".join(rows)
