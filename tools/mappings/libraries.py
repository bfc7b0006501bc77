"""What the files in curated/ say of each library. docs/dev/tables.md describes their keys."""

import fnmatch
import functools
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

CURATED = Path(__file__).parent / "curated"


@functools.cache
def pattern_of(globs: str) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(glob) for glob in globs.split()) or "(?!)")


def matches(name: str, globs: str) -> bool:
    return bool(pattern_of(globs).match(name))


def plain_names(globs: str) -> list[str]:
    return [name for name in globs.split() if not re.search(r"[*?\[]", name)]


@dataclass(frozen=True)
class Override:
    """Sets cells of the rows that `names` matches. With a `kind`, it also makes those rows."""

    names: str
    cells: dict[str, str]


@dataclass(frozen=True)
class Family:
    """Advice that many names share."""

    names: str
    note: str


@dataclass(frozen=True)
class Announcement:
    """Equivalents that AMD's changelogs or sources have, and no released header at hand."""

    pairs: dict[str, str]  # "" where the library's first spelling gives the HIP name
    absent_until: str
    first_seen: str
    kind: str = ""  # with one, it also makes the rows
    fit: str = ""
    note: str = ""
    header: str = ""


@dataclass(frozen=True)
class RocLibrary:
    name: str
    include: str
    link: str


@dataclass
class Library:
    key: str
    name: str
    hip_name: str
    advice: str = ""  # for a name with no twin and no family
    other_api: str = ""  # the note of every pair, where the counterpart is another API
    unit: str = "host"  # the headers that are parsed together: host, device or templates
    cuda_includes: str = ""
    cuda_files: str = ""  # the headers whose declarations are the library's
    cuda_headers: str = ""  # the headers that get a row without being listed
    owns: str = ""  # its names, in a published table that several libraries share
    public_macros: str = ""
    private: str = ""
    has_own_releases: bool = False  # so CUDA's releases do not date it
    hip_includes: str = ""
    published: str = ""
    spellings: list[list[str]] = field(default_factory=list)  # pairs of pattern and replacement
    switches: dict[str, str] = field(default_factory=dict)  # macro, and the release that ends its need
    pairs: dict[str, str] = field(default_factory=dict)  # a twin, then its fallbacks; "" for none
    roc_pairs: dict[str, str] = field(default_factory=dict)  # where AMD's tables err; "" for none
    headers: dict[str, str] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    rows: list[Override] = field(default_factory=list)
    families: list[Family] = field(default_factory=list)
    successors: list[Family] = field(default_factory=list)  # for twins that ROCm deprecates
    announced: list[Announcement] = field(default_factory=list)
    can_grow: bool = True  # a later ROCm may add an equivalent under one of the `spellings`
    roc: RocLibrary | None = None

    @property
    def main_header(self) -> str:
        """A ROCm that has this header has the library."""
        return self.hip_includes.partition(" ")[0]

    def family_note(self, name: str) -> str:
        return next((family.note for family in self.families if matches(name, family.names)), "")

    def successor_of(self, name: str) -> str:
        return next((family.note for family in self.successors if matches(name, family.names)), "")

    def advice_for(self, name: str) -> str:
        return self.family_note(name) or self.advice


def respellings(name: str, spellings: list[list[str]]) -> list[str]:
    return [re.sub(pattern, new, name, count=1) for pattern, new in spellings if re.search(pattern, name)]


def one_line(text: str) -> str:
    return " ".join(text.split())


def read_announcement(entry: dict[str, str]) -> Announcement:
    """`names` has NAME or NAME=HIP-NAME."""
    pairs = {cuda: hip for cuda, _, hip in (word.partition("=") for word in entry.pop("names").split())}
    return Announcement(pairs, **{key: one_line(cell) for key, cell in entry.items()})


def read_library(path: Path) -> Library:
    data: dict[str, Any] = tomllib.loads(path.read_text())
    data["rows"] = [
        Override(row.pop("names"), {column: one_line(cell) for column, cell in row.items()})
        for row in data.get("rows", [])
    ]
    for key in ("families", "successors"):
        data[key] = [Family(each["names"], one_line(each["note"])) for each in data.get(key, [])]
    data["announced"] = list(map(read_announcement, data.get("announced", [])))
    for key in ("advice", "other_api"):
        data[key] = one_line(data.get(key, ""))
    if "roc" in data:
        data["roc"] = RocLibrary(**data["roc"])
    return Library(key=path.stem, **data)


def read_libraries() -> list[Library]:
    """The runtime comes first, as the other libraries' headers need its."""
    first = ["runtime", "driver", "device", "cooperative_groups"]
    libraries = {path.stem: read_library(path) for path in sorted(CURATED.glob("*.toml"))}
    return [libraries.pop(key) for key in first] + list(libraries.values())
