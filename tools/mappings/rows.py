"""A row of the tables, and the TSV that holds it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

from tools.mappings.kits import show_release
from tools.mappings.libraries import Library
from tools.mappings.rocm_side import OLDEST_DATED, Dates

KIND_ORDER = ["header", "link", "namespace", "type", "field", "enumerator", "macro", "variable", "function"]


@dataclass
class Row:
    """The cells, as docs/dev/tables.md describes them. Those that are most often filled come first."""

    cuda: str
    kind: str
    hip: str = ""
    source: str = ""
    fit: str = ""
    note: str = ""
    absent_until: str = ""
    first_seen: str = ""
    last_seen: str = ""
    absent_from: str = ""
    hip_deprecated: str = ""
    cuda_deprecated: str = ""
    cuda_removed: str = ""
    header: str = ""
    macro: str = ""
    macro_until: str = ""
    mismatch: str = ""
    roc: str = ""
    roc_first_seen: str = ""
    roc_fit: str = ""
    cuda_signature: str = ""
    hip_signature: str = ""
    roc_signature: str = ""
    expected: str = ""

    def set_dates(self, dates: Dates) -> None:
        """`last_seen` is left out while ROCm has the name, or each release would touch every row."""
        is_recent = dates.absent_until and dates.absent_until >= OLDEST_DATED
        self.absent_until = show_release(dates.absent_until if is_recent else None)
        self.first_seen = show_release(dates.first_seen)
        self.last_seen = show_release(dates.last_seen if dates.absent_from else None)
        self.absent_from = show_release(dates.absent_from)


COLUMNS = [column.name for column in fields(Row)]

# A name's row, then its fallbacks.
Choices = list[Row]


def name_notes(rows: list[Row]) -> dict[str, str]:
    """A note that several rows share is written once, named after the first of them."""
    counts = Counter(row.note for row in rows if row.note)
    names: dict[str, str] = {}
    for row in rows:
        if counts[row.note] > 2:
            names.setdefault(row.note, re.sub(r"\W+", "-", row.cuda).strip("-"))
    return names


def table_lines(library: Library, table: list[Choices]) -> Iterator[list[str]]:
    table = sorted(table, key=lambda choices: (KIND_ORDER.index(choices[0].kind), choices[0].cuda))
    rows = [row for choices in table for row in choices]
    columns = [column for column in COLUMNS if column == "hip" or any(getattr(row, column) for row in rows)]
    notes = name_notes(rows)
    curated = f"tools/mappings/curated/{library.key}.toml"
    yield [f"# Written by scripts/refresh-mappings. To change it, edit {curated}."]
    yield ["#library", library.name, library.hip_name]
    if library.main_header and not library.other_api:
        yield ["#header", library.main_header]
    if library.roc:
        yield ["#roc", library.roc.name, library.roc.include]
    for note, name in notes.items():
        yield ["#note", name, note]
    yield columns
    for choices in table:
        for row in choices:
            cells = vars(row) | ({"note": f"@{notes[row.note]}"} if row.note in notes else {})
            cells["cuda"] = row.cuda if row is choices[0] else f"|{row.cuda}"
            yield [cells[column] for column in columns]


def write_table(path: Path, library: Library, table: list[Choices]) -> None:
    path.write_text("".join("\t".join(cells).rstrip("\t") + "\n" for cells in table_lines(library, table)))


def read_rows(path: Path) -> Iterator[Row]:
    columns, *lines = (line.split("\t") for line in path.read_text().splitlines() if not line.startswith("#"))
    for cells in lines:
        yield Row(**dict(zip(columns, cells, strict=False)))
