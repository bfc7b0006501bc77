"""Gathers CUDA's public names, from every release at hand and from AMD's tables of older ones."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from tools.mappings.compiler import Cache, cuda_flags, include_lines
from tools.mappings.kits import Kit, Release
from tools.mappings.libraries import Library, matches, plain_names
from tools.mappings.published import PublishedRow, read_table
from tools.mappings.scanner import Declaration, Declarations, Signature, scan

# An #if on one of these asks which toolkit this is. The rules for guards answer that, not a rename.
GUARD_MACROS = "*_H *_H_ *_H__ *_HPP__ __CUDA* __NVCC* CUDA_VERSION CUDART_VERSION"


@dataclass
class CudaName:
    name: str
    kind: str
    library: Library
    declarations: dict[Release, Declaration] = field(default_factory=dict)  # the oldest first
    published: PublishedRow | None = None
    deprecated: Release | None = None
    removed: Release | None = None

    @property
    def newest(self) -> Declaration | None:
        return next(reversed(self.declarations.values()), None)

    @property
    def signatures(self) -> dict[Signature, Release]:
        """Each with the last release that has it, the newest first."""
        found: dict[Signature, Release] = {}
        for release, declaration in reversed(self.declarations.items()):
            for signature in declaration.signatures:
                found.setdefault(signature, release)
        return found


def units_of(kit: Kit, libraries: list[Library]) -> list[tuple[list[str], bool]]:
    """The headers that are parsed together, and whether as device code."""

    def includes(unit: str) -> list[str]:
        return [header for each in libraries if each.unit == unit for header in each.cuda_includes.split()]

    runtime = ["cuda_runtime.h"]
    templates = sorted(
        header for header in kit.headers() if re.fullmatch(r"thrust/(iterator/)?\w+\.h", header)
    )
    return [
        (includes("host"), False),
        (["cublas.h"], False),  # it refuses to be read with cublas_v2.h
        (runtime + includes("device"), True),
        (runtime + includes("templates") + templates, True),
    ]


def is_public(declaration: Declaration, library: Library) -> bool:
    name = declaration.name
    if matches(name, library.private) or "operator" in name or re.search(r"::_|^_.*::", name):
        return False
    if declaration.kind != "macro":
        return True
    return matches(name, library.public_macros) and not matches(name, GUARD_MACROS)


def guess_kind(row: PublishedRow) -> str:
    name = row.cuda.name
    if row.is_function:
        return "function"
    return "enumerator" if name.isupper() else "type"


class CudaSide:
    def __init__(self, cache: Cache, kits: list[Kit], libraries: list[Library], tables: Path) -> None:
        self.kits = sorted(kits, key=lambda kit: kit.release)
        self.libraries = libraries
        self.names: dict[str, CudaName] = {}
        self.system_names: set[str] = set()
        self.headers = {kit.release: kit.headers() for kit in self.kits}
        for kit in self.kits:
            for headers, for_device in units_of(kit, libraries):
                found, system = scan(cache, kit, include_lines(kit, headers), cuda_flags(kit, for_device))
                self.system_names |= system
                self.add_declarations(kit, found)
        for library in libraries:
            self.add_published(library, tables)
            self.add_curated(library)
        for name in self.system_names:
            self.names.pop(name, None)
        for each in self.names.values():
            self.date(each)

    def add_declarations(self, kit: Kit, found: Declarations) -> None:
        owners: dict[str, Library | None] = {}
        for declaration in found.values():
            file = declaration.file
            if file not in owners:
                owners[file] = next((each for each in self.libraries if matches(file, each.cuda_files)), None)
            library = owners[file]
            if not library or not is_public(declaration, library):
                continue
            known = self.names.setdefault(
                declaration.name, CudaName(declaration.name, declaration.kind, library)
            )
            if known.declarations.setdefault(kit.release, declaration) is declaration:
                known.kind, known.library = declaration.kind, library

    def add_published(self, library: Library, tables: Path) -> None:
        for table in library.published.split():
            for row in read_table(tables / table):
                name = row.cuda.name
                owner = next((each for each in self.libraries if matches(name, each.owns)), library)
                is_wanted = not matches(name, owner.private) and not matches(name, GUARD_MACROS)
                if name in self.names or (is_wanted and re.fullmatch(r"[\w:]+", name)):
                    self.names.setdefault(name, CudaName(name, guess_kind(row), owner)).published = row

    def add_curated(self, library: Library) -> None:
        for override in library.rows:
            kind = override.cells.get("kind", "header")
            if kind not in ("header", "link", "field"):
                for name in plain_names(override.names):
                    self.names.setdefault(name, CudaName(name, kind, library))
        for announced in library.announced:
            for name in announced.pairs if announced.kind else ():
                self.names.setdefault(name, CudaName(name, announced.kind, library))

    def date(self, name: CudaName) -> None:
        if name.library.has_own_releases:
            return
        told = name.published.cuda if name.published else None
        deprecated = [release for release, each in name.declarations.items() if each.is_deprecated]
        is_still_deprecated = name.newest and name.newest.is_deprecated  # else only an overload was
        name.deprecated = (told and told.deprecated) or (min(deprecated) if is_still_deprecated else None)
        if not name.declarations:
            name.removed = told.removed if told else None
            return
        last = max(name.declarations)
        # Only a kit that has the library can show that a name has left it.
        witnesses = name.library.cuda_includes.split()[:1]
        later = [
            kit.release for kit in self.kits if kit.release > last and any(map(kit.part_with, witnesses))
        ]
        if later:
            name.removed = told.removed if told and told.removed and told.removed > last else later[0]
