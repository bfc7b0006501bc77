"""Finds the twins of CUDA's names."""

import re
from collections import defaultdict
from dataclasses import dataclass

from tools.mappings.cuda_side import CudaName, CudaSide
from tools.mappings.libraries import respellings
from tools.mappings.rocm_side import RocmSide


@dataclass(frozen=True)
class Twin:
    name: str
    source: str  # "headers" once a real header declares it, else who vouches for it


def witness_of(name: CudaName) -> str:
    return name.library.main_header


def is_builtin(twin: str) -> bool:
    """A number or a standard type, which no header of ROCm's need declare."""
    return bool(re.fullmatch(r"-?\d+|int|uint\d+_t", twin))


def is_named_type(identity: str) -> bool:
    """As opposed to `unsigned long long`, which many unrelated typedefs share."""
    return not re.match(r"(const )?(void|char|short|int|long|(un)?signed|float|double|bool)\b|$", identity)


class Pairing:
    def __init__(self, cuda: CudaSide, rocm: RocmSide, opinions: list[dict[str, str]]) -> None:
        self.cuda, self.rocm, self.opinions = cuda, rocm, opinions
        told = [each.published for each in cuda.names.values() if each.published]
        self.published = {
            entry.name: entry for row in told for entry in (row.hip, row.roc) if entry and entry.added
        }
        self.twins = {name: self.find(each) for name, each in cuda.names.items()}
        self.share_among_aliases()

    def candidates(self, name: CudaName) -> list[Twin]:
        """In the order of trust. A spelling rule goes last, as cuMemcpy2D is not hipMemcpy2D."""
        library = name.library
        if name.name in library.pairs:
            return [Twin(twin, "curated") for twin in library.pairs[name.name].split()]
        told = [Twin(name.published.hip.name, "published")] if name.published and name.published.hip else []
        if not library.other_api:
            told += [Twin(opinion[name.name], "hipify") for opinion in self.opinions if name.name in opinion]
        return told + [Twin(twin, "") for twin in respellings(name.name, library.spellings)]

    def is_same_sort(self, name: CudaName, twin: Twin) -> bool:
        """Keeps a spelling rule from pairing a type with a function that happens to be there."""
        found = self.rocm.newest(twin.name)
        kinds = {name.kind, found.kind} if found else set()
        return bool(twin.source) or len(kinds) == 1 or "macro" in kinds or "::" in name.name

    def find(self, name: CudaName) -> list[Twin]:
        candidates = self.candidates(name)
        declared = [
            twin for twin in candidates if self.rocm.newest(twin.name) and self.is_same_sort(name, twin)
        ]
        if declared:
            chosen = declared if declared[0].source == "curated" else declared[:1]
            return [Twin(twin.name, "headers") for twin in chosen]
        if self.rocm.has_library(witness_of(name)):
            return [twin for twin in candidates if twin.source == "curated" and is_builtin(twin.name)]
        return [twin for twin in candidates if twin.source][:1]

    def roc_twin(self, name: CudaName) -> str:
        if name.name in name.library.roc_pairs:
            return name.library.roc_pairs[name.name]
        newest = self.rocm.readings[-1].declarations
        alias = self.cuda.names.get(name.newest.alias_of) if name.newest else None
        told = [
            each.published.roc for each in (name, alias) if each and each.published and each.published.roc
        ]
        return next((entry.name for entry in told if entry and entry.name in newest), "")

    def alias_groups(self) -> list[list[CudaName]]:
        groups: dict[tuple[str, str], list[CudaName]] = defaultdict(list)
        for name in self.cuda.names.values():
            keys = {("name", name.name)}
            for declaration in name.declarations.values():
                if declaration.alias_of:
                    keys.add(("name", declaration.alias_of))
                if (
                    name.kind == "type"
                    and "(*)" not in declaration.identity
                    and is_named_type(declaration.identity)
                ):
                    keys.add(("type", declaration.identity))
            for key in sorted(keys):
                groups[key].append(name)
        return [group for group in groups.values() if len(group) > 1]

    def share_among_aliases(self) -> None:
        """Names for one thing share a twin, and the struct behind a handle gets the one behind HIP's."""
        for group in self.alias_groups():
            twins: list[Twin] = next((self.twins[name.name] for name in group if self.twins[name.name]), [])
            for name in group:
                if name.name not in name.library.pairs and "::" not in name.name:
                    self.twins[name.name] = self.twins[name.name] or twins
        for name in list(self.cuda.names.values()):
            twins, declaration = self.twins[name.name], name.newest
            if not twins or not declaration or not declaration.identity.endswith(" *"):
                continue
            tag, handle = declaration.identity.removesuffix(" *"), self.rocm.newest(twins[0].name)
            hip_tag = handle.identity.removesuffix(" *") if handle and handle.identity.endswith(" *") else ""
            if self.twins.get(tag) == [] and self.rocm.newest(hip_tag):
                self.twins[tag] = [Twin(hip_tag, "headers")]
