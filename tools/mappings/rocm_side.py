"""Gathers what each ROCm release declares, and dates names by that."""

import functools
from dataclasses import dataclass, field

from tools.mappings.compiler import Cache, hip_flags, include_lines
from tools.mappings.kits import Kit, Release
from tools.mappings.libraries import Library
from tools.mappings.published import Entry, announcements
from tools.mappings.scanner import Declaration, Declarations, scan

OLDEST_DATED = (5, 0)
OLDEST_COMPARED = (6, 2)  # declarations of older releases date a name, but decide nothing about calls
LAST_MINORS = {4: 5, 5: 7, 6: 4}


def release_before(release: Release) -> Release | None:
    major, minor = release
    if minor:
        return major, minor - 1
    return (major - 1, LAST_MINORS[major - 1]) if major - 1 in LAST_MINORS else None


@dataclass
class Sightings:
    present: set[Release] = field(default_factory=set)
    absent: set[Release] = field(default_factory=set)


@dataclass
class Dates:
    absent_until: Release | None = None
    first_seen: Release | None = None
    last_seen: Release | None = None
    absent_from: Release | None = None


def date(seen: Sightings, told: Entry | None, announced: list[Release]) -> Dates:
    """What AMD says narrows the gaps between headers, but never contradicts one."""
    if not seen.present:
        if not told or not told.added:
            return Dates()
        return Dates(release_before(told.added), told.added, None, told.removed)
    first, last = min(seen.present), max(seen.present)
    before = max((release for release in seen.absent if release < first), default=None)
    after = min((release for release in seen.absent if release > last), default=None)
    dates = Dates(before, first, last, after)
    claims = [told.added] if told and told.added else sorted(announced)
    added = next((claim for claim in claims if (before or (0, 0)) < claim <= first), None)
    if added:
        dates.first_seen, dates.absent_until = added, release_before(added) or before
    if after and told and told.removed and last < told.removed <= after:
        dates.last_seen, dates.absent_from = release_before(told.removed) or last, told.removed
    return dates


def includes_of(library: Library) -> list[str]:
    return library.hip_includes.split() + ([library.roc.include] if library.roc else [])


class Reading:
    """One kit's declarations, with every switch on."""

    def __init__(self, cache: Cache, kit: Kit, libraries: list[Library]) -> None:
        self.cache, self.kit = cache, kit
        self.switches = sorted({switch for library in libraries for switch in library.switches})
        self.headers = kit.headers()
        self.plain = [
            header for each in libraries if each.unit != "templates" for header in includes_of(each)
        ]
        self.templates = ["hip/hip_runtime.h"]
        self.templates += [
            header for each in libraries if each.unit == "templates" for header in includes_of(each)
        ]
        self.templates += sorted(
            header for header in self.headers if header.rpartition("/")[0] in ("thrust", "thrust/iterator")
        )
        self.declarations = self.read(self.templates, self.switches) | self.read(self.plain, self.switches)

    def read(self, headers: list[str], switches: list[str]) -> Declarations:
        lines = ["#include <__clang_hip_runtime_wrapper.h>", *include_lines(self.kit, headers)]
        return scan(self.cache, self.kit, lines, hip_flags(self.kit, switches))[0]

    @functools.cached_property
    def needed_switches(self) -> dict[str, str]:
        """The names that are missing, or are something else, with a switch off."""
        needed = {}
        with_all = self.read(self.plain, self.switches)
        for switch in self.switches:
            without = self.read(self.plain, [other for other in self.switches if other != switch])
            for name, declaration in with_all.items():
                if name not in without or without[name].identity != declaration.identity:
                    needed[name] = switch
        return needed

    def release_of(self, header: str) -> Release | None:
        part = self.kit.part_with(header)
        return part.release if part else None


class RocmSide:
    def __init__(self, cache: Cache, kits: list[Kit], libraries: list[Library]) -> None:
        self.readings = [Reading(cache, kit, libraries) for kit in sorted(kits, key=lambda kit: kit.release)]
        self.compared = [reading for reading in self.readings if reading.kit.release >= OLDEST_COMPARED]
        self.announced: dict[str, list[Release]] = {}
        for kit in kits:
            self.announced |= announcements(kit)
        self.release_of = functools.cache(Reading.release_of)

    def newest(self, name: str) -> Declaration | None:
        found = (reading.declarations.get(name) for reading in reversed(self.readings))
        return next((declaration for declaration in found if declaration), None)

    def has_library(self, witness: str) -> bool:
        return any(self.release_of(reading, witness) for reading in self.readings)

    def sightings(self, name: str, witness: str) -> Sightings:
        """A kit that lacks a name counts only if it has the library, which `witness` is a header of."""
        seen = Sightings()
        for reading in self.readings:
            declaration = reading.declarations.get(name)
            if declaration:
                seen.present.add(declaration.release)
            elif name in reading.headers:
                seen.present.add(self.release_of(reading, name) or reading.kit.release)
            elif release := self.release_of(reading, witness):
                seen.absent.add(release)
        return seen

    def deprecated_in(self, name: str) -> Release | None:
        newest = self.newest(name)
        if not newest or not newest.is_deprecated:
            return None
        found = (reading.declarations.get(name) for reading in self.readings)
        return min(declaration.release for declaration in found if declaration and declaration.is_deprecated)
