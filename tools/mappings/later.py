"""What the tables say of releases whose headers cannot be had: AMD's announcements, and likely names."""

import functools
import re

from tools.mappings.cuda_side import CudaName
from tools.mappings.kits import Kit
from tools.mappings.libraries import Library, respellings
from tools.mappings.rows import Row

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
CUDA_PREFIX = re.compile(r"(?i)(__)?(cu|nv)")
# HIP's call of the same name takes a host function or a device number, and may accept the handle.
DRIVER_HANDLES = re.compile(r"\b(CUfunction|CUcontext) \w")


def apply_announcements(library: Library, row: Row) -> None:
    """A real header outranks an announcement, so only rows with no equivalent take one."""
    for announced in library.announced:
        if row.cuda not in announced.pairs or row.hip:
            continue
        row.hip = announced.pairs[row.cuda] or respellings(row.cuda, library.spellings)[0]
        row.source, row.note = "announced", announced.note
        row.absent_until, row.first_seen = announced.absent_until, announced.first_seen
        row.fit = announced.fit
        if row.kind not in ("header", "link", "field"):
            row.header = announced.header or library.main_header


@functools.cache
def words_in(kit: Kit, main_header: str) -> set[str]:
    """The words, outside comments, of the headers in the folder of a library's main header."""
    part = kit.part_with(main_header)
    paths = (part.include / main_header.partition("/")[0]).rglob("*.h*") if part else ()
    texts = (COMMENT.sub("", path.read_text(errors="replace")) for path in paths)
    return {word for text in texts for word in re.findall(r"\w+", text)}


def driver_spellings(name: str) -> list[str]:
    """HIP has one name for what the driver and the runtime share, in the runtime's style."""
    if constant := re.fullmatch(r"CU(?:DA)?_([A-Z0-9_]+)", name):
        return ["hip" + "".join(part.capitalize() for part in constant[1].split("_"))]
    if record := re.fullmatch(r"CU([a-z])([A-Za-z0-9]*)", name):
        return [f"hip{record[1].upper()}{record[2]}{ending}" for ending in ("", "_t")]
    return []


def expected_names(name: CudaName, row: Row, known_words: set[str]) -> str:
    """The names under which a later ROCm may add the equivalent. No ROCm at hand uses them."""
    library = name.library
    if name.removed or name.name in library.pairs or DRIVER_HANDLES.search(row.cuda_signature):
        return ""
    spellings = respellings(name.name, library.spellings) + driver_spellings(name.name)
    return " ".join(
        spelling
        for spelling in dict.fromkeys(spellings)
        if spelling.rpartition("::")[2] not in known_words
        and not CUDA_PREFIX.match(spelling)
        and (row.kind == "type" or not spelling.endswith("_t"))
    )
