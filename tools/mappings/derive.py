"""Makes the rows from the evidence."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from tools.mappings.calls import Comparison, Difference, merge, plain_first, show_signature
from tools.mappings.compiler import failing_probes
from tools.mappings.cuda_side import CudaName, CudaSide
from tools.mappings.files import file_rows
from tools.mappings.kits import parse_release, show_release
from tools.mappings.later import apply_announcements, expected_names, words_in
from tools.mappings.libraries import Library, matches
from tools.mappings.pairing import Pairing, Twin, is_builtin, witness_of
from tools.mappings.records import compare_record, curated_fields
from tools.mappings.rocm_side import Reading, RocmSide, Sightings, date
from tools.mappings.rows import Choices, Row
from tools.mappings.scanner import Declaration

RUNTIME_HEADER = "hip/hip_runtime.h"


def show(declaration: Declaration | None) -> str:
    if declaration and declaration.signatures and "::" not in declaration.name:
        text = show_signature(declaration.name, plain_first(declaration.signatures)[0])
        return "" if "typename" in text else text  # it would show the header's own machinery
    if declaration and declaration.kind == "enumerator":
        return f"{declaration.name} = {declaration.value}"
    return ""


def remember(seen: Sightings, earlier: Row | None) -> Sightings:
    """Debian drops old releases, so what the last tables saw of them is evidence too."""
    if earlier and seen.present:
        first, absent = parse_release(earlier.first_seen), parse_release(earlier.absent_until)
        if first and first < min(seen.present) and not any(release >= first for release in seen.absent):
            seen.present.add(first)
        if absent and absent < min(seen.present):
            seen.absent.add(absent)
    return seen


class Derivation:
    def __init__(
        self, cuda: CudaSide, rocm: RocmSide, pairing: Pairing, earlier: dict[tuple[str, str], Row]
    ) -> None:
        self.cuda, self.rocm, self.pairing, self.earlier = cuda, rocm, pairing, earlier
        self.named = {name: self.choices(each) for name, each in cuda.names.items()}
        self.compare_functions()
        self.add_roc_forms()

    def choices(self, name: CudaName) -> Choices:
        bare = Row(
            name.name,
            name.kind,
            source="headers" if name.declarations else "published" if name.published else "curated",
            cuda_deprecated=show_release(name.deprecated),
            cuda_removed=show_release(name.removed),
            cuda_signature=show(name.newest),
        )
        rows = [self.paired(replace(bare), name, twin) for twin in self.pairing.twins[name.name]]
        return rows or [replace(bare, note=name.library.advice_for(name.name))]

    def paired(self, row: Row, name: CudaName, twin: Twin) -> Row:
        rocm, library = self.rocm, name.library
        declared = rocm.newest(twin.name)
        told = self.pairing.published.get(twin.name)
        row.hip, row.source, row.hip_signature = twin.name, twin.source, show(declared)
        if declared and not name.declarations:
            row.kind = declared.kind
        if is_builtin(twin.name):
            return row
        row.header = self.header_of(twin.name, library)
        seen = remember(rocm.sightings(twin.name, witness_of(name)), self.earlier.get((name.name, twin.name)))
        row.set_dates(date(seen, told, rocm.announced.get(twin.name, [])))
        if deprecated := rocm.deprecated_in(twin.name):
            row.hip_deprecated = show_release(min(deprecated, (told and told.deprecated) or deprecated))
        for reading in rocm.compared:
            if switch := reading.needed_switches.get(twin.name):
                row.macro, row.macro_until = switch, library.switches.get(switch, "")
        return row

    def header_of(self, twin: str, library: Library) -> str:
        """By the oldest release that is compared, whose headers include the fewest others."""
        readings = self.rocm.compared + self.rocm.readings[::-1]
        found = next((each.declarations[twin] for each in readings if twin in each.declarations), None)
        if not found:
            return library.main_header
        if matches(found.file, library.cuda_headers) and "/detail/" not in found.file:
            return found.file
        return found.through or RUNTIME_HEADER

    def function_rows(self) -> Iterator[tuple[CudaName, Row]]:
        for name, choices in self.named.items():
            each = self.cuda.names[name]
            if each.kind == "function" and "::" not in name and not each.library.other_api:
                yield from ((each, row) for row in choices)

    def differences(
        self, pairs: list[tuple[CudaName, str]], spellings: Callable[[Choices], list[str]]
    ) -> dict[tuple[str, str], tuple[str, str]]:
        def compare(reading: Reading) -> Comparison:
            def port_name(word: str) -> str:
                options = spellings(self.named.get(word, []))
                return next(
                    (option for option in options if option in reading.declarations or is_builtin(option)),
                    word,
                )

            comparison = Comparison(reading, port_name)
            comparison.compare(pairs)
            return comparison

        comparisons = [compare(reading) for reading in self.rocm.compared]
        found = {}
        for name, twin in pairs:
            by_major: dict[int, list[Difference]] = {
                each.reading.kit.release[0]: each.differences[name.name, twin]
                for each in comparisons
                if twin in each.reading.declarations
            }
            found[name.name, twin] = merge(by_major)
        return found

    def compare_functions(self) -> None:
        paired = [(name, row) for name, row in self.function_rows() if row.hip]
        found = self.differences(
            [(name, row.hip) for name, row in paired], lambda rows: [row.hip for row in rows]
        )
        for name, row in paired:
            row.mismatch, row.note = found[name.name, row.hip]
            row.fit = "signature" if row.mismatch else ""
            oldest = self.rocm.compared[0]
            if f"@{oldest.kit.release[0]}" in row.mismatch:  # a call that suits it suits the later ones
                row.hip_signature = show(oldest.declarations[row.hip])

    def add_roc_forms(self) -> None:
        for name in self.cuda.names.values():
            twin = self.pairing.roc_twin(name)
            if not twin or not name.library.roc:
                continue
            seen = self.rocm.sightings(twin, name.library.roc.include)
            for row in self.named[name.name]:
                row.roc, row.roc_signature = twin, show(self.rocm.newest(twin))
                row.roc_first_seen = show_release(date(seen, self.pairing.published.get(twin), []).first_seen)
        paired = [(name, row) for name, row in self.function_rows() if row.roc]
        found = self.differences(
            [(name, row.roc) for name, row in paired],
            lambda rows: [each for row in rows for each in (row.roc, row.hip)],
        )
        for name, row in paired:
            row.roc_fit = "signature" if found[name.name, row.roc][0] else ""

    def table(self, library: Library) -> list[Choices]:
        table = [choices for name, choices in self.named.items() if self.cuda.names[name].library is library]
        for first in [choices[0] for choices in table]:
            if first.kind == "type" and first.hip and not library.other_api and "::" not in first.cuda:
                table += [[row] for row in compare_record(self.cuda.names[first.cuda], first, self.rocm)]
        table += [
            [row] for row in file_rows(library, self.cuda, self.rocm, [choices[0] for choices in table])
        ]
        table += [[row] for row in curated_fields(library)]
        for row in (row for choices in table for row in choices):
            if library.other_api and row.hip:
                row.fit, row.note = "other-api", library.other_api
                row.absent_until = row.first_seen = row.last_seen = row.absent_from = ""
                row.roc = row.hip if row.hip.lower().startswith("miopen") else ""
            if row.hip_deprecated and not row.note:
                row.note = library.successor_of(row.cuda)
            apply_announcements(library, row)
            for override in library.rows:
                if matches(row.cuda, override.names):
                    vars(row).update(override.cells)
        if library.can_grow and not library.other_api and self.rocm.has_library(library.main_header):
            self.add_expected_names(library, [choices[0] for choices in table])
        return table

    def add_expected_names(self, library: Library, rows: list[Row]) -> None:
        known_words = {
            word for each in self.rocm.readings for word in words_in(each.kit, library.main_header)
        }
        for row in rows:
            if not row.hip and not row.fit and row.cuda in self.cuda.names:
                row.expected = expected_names(self.cuda.names[row.cuda], row, known_words)


def use_of(row: Row) -> str:
    if row.kind == "namespace":
        return f"namespace alias = ::{row.hip};"
    return f"using ::{row.hip};"


def is_reached(declaration: Declaration, header: str) -> bool:
    """An older library may keep the name in another of its headers."""
    return header in (declaration.through or RUNTIME_HEADER, declaration.file) or header.startswith("thrust/")


def mark_compiled(sysroot: Reading, rows: list[Row]) -> None:
    """A row is verified if its twin compiles against the headers that the tests use."""
    headers, declared = sysroot.headers, sysroot.declarations
    twins = {row.cuda: row.hip for row in rows}
    rows = [row for row in rows if row.hip and row.source == "headers"]
    for row in (row for row in rows if row.kind == "field"):
        record = declared.get(twins[row.cuda.partition(".")[0]])
        if record and row.hip.partition(".")[0] in record.fields:
            row.source = "compiled"
    rows = [row for row in rows if row.kind != "field"]
    names = [row for row in rows if row.hip in declared and is_reached(declared[row.hip], row.header)]
    failing: set[str] = set()
    for unit, is_templates in ((sysroot.plain, False), (sysroot.templates, True)):
        probes = [
            use_of(row)
            for row in names
            if row.header.startswith(("thrust/", "hipcub/")) == is_templates
            and declared[row.hip].kind != "macro"
        ]
        failing |= failing_probes(sysroot.cache, sysroot.kit, unit, sysroot.switches, probes)
    for row in [row for row in names if use_of(row) not in failing] + [
        row for row in rows if row.hip in headers
    ]:
        row.source = "compiled"
