"""What AMD has published: HIPIFY's tables of names, and the changelogs of ROCm's libraries."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.mappings.kits import Kit, Release, parse_release


@dataclass(frozen=True)
class Entry:
    name: str
    added: Release | None
    deprecated: Release | None
    removed: Release | None


@dataclass(frozen=True)
class PublishedRow:
    cuda: Entry
    hip: Entry | None
    roc: Entry | None
    is_function: bool


def entries_of(headings: list[str], cells: list[str]) -> dict[str, Entry]:
    """A name's column is followed by columns of releases: A for added, and so on."""
    groups: dict[str, dict[str, str]] = {}
    group: dict[str, str] = {}
    for heading, cell in zip(headings, cells, strict=False):
        if len(heading) > 1:
            group = groups[heading] = {"name": cell}
        else:
            group[heading] = cell
    return {
        side: Entry(cells["name"], *(parse_release(cells.get(letter, "")) for letter in "ADR"))
        for side, cells in groups.items()
        if cells["name"]
    }


def read_table(path: Path) -> Iterator[PublishedRow]:
    section, headings = "", list[str]()
    for line in path.read_text().splitlines():
        cells = [cell.strip("*` ") for cell in line.split("|")[1:-1]]
        if line.startswith("## "):
            section = line.lower()
        elif line.startswith("|**"):
            headings = cells
        elif line.startswith("|`"):
            entries = entries_of(headings, cells)
            hip = entries.get("HIP") or entries.get("MIOPEN")
            yield PublishedRow(entries["CUDA"], hip, entries.get("ROC"), "types" not in section)


def announcements(kit: Kit) -> dict[str, list[Release]]:
    """For each name in backticks under an "Added" heading of a changelog, the releases that say so."""
    found: dict[str, list[Release]] = {}
    for part in kit.parts:
        if not part.changelog.is_file() or not part.changelog.stat().st_size:
            continue
        release, is_added = None, False
        for line in gzip.decompress(part.changelog.read_bytes()).decode(errors="replace").splitlines():
            if line.startswith("## "):
                release = parse_release(line.partition("ROCm ")[2])
            if line.startswith("#"):
                is_added = "Add" in line
            elif release and is_added:
                for name in re.findall(r"`\s*(\w+)", line):
                    found.setdefault(name, []).append(release)
    return found
