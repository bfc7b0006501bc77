"""The rows of headers and link names."""

import re

from tools.mappings.cuda_side import CudaSide
from tools.mappings.kits import parse_release, show_release
from tools.mappings.libraries import Library, matches, plain_names, respellings
from tools.mappings.rocm_side import RocmSide, date
from tools.mappings.rows import Row

PRIVATE_HEADER = re.compile(
    r".*/(detail|__\w+|specializations|kernels|tuning|dispatch|experimental)/.*|.*/__.*|cuda/.*\..*"
)


def expand(globs: str, known: set[str]) -> list[str]:
    return sorted({*plain_names(globs), *(header for header in known if matches(header, globs))})


def header_row(name: str, twin: str, library: Library, rocm: RocmSide, names: list[Row]) -> Row:
    seen = rocm.sightings(twin, library.main_header)
    dates = date(seen, None, [])
    # A header is as old as the oldest name in it, unless a release at hand shows otherwise.
    ages = [age for row in names if row.header == twin and (age := parse_release(row.first_seen))]
    dates.first_seen = min(
        (age for age in ages if age > (dates.absent_until or (0, 0))), default=dates.first_seen
    )
    if seen.present and dates.first_seen:
        dates.first_seen = min(dates.first_seen, *seen.present)
    row = Row(name, "header", twin, "headers" if seen.present else "curated")
    row.set_dates(dates)
    if library.roc and twin == library.main_header:
        row.roc = library.roc.include
    return row


def file_rows(library: Library, cuda: CudaSide, rocm: RocmSide, names: list[Row]) -> list[Row]:
    cuda_headers = {header for headers in cuda.headers.values() for header in headers}
    rocm_headers = {header for reading in rocm.readings for header in reading.headers}
    rows: dict[str, Row] = {}
    for name in expand(library.cuda_headers, cuda_headers):
        twin = next((each for each in respellings(name, library.spellings) if each in rocm_headers), None)
        if twin and not PRIVATE_HEADER.fullmatch(name):
            rows[name] = header_row(name, twin, library, rocm, names)
        elif not PRIVATE_HEADER.fullmatch(name):
            rows[name] = Row(name, "header", source="headers", note=library.advice_for(name))
    for twin, globs in library.headers.items():
        for name in expand(globs, cuda_headers):
            rows[name] = header_row(name, twin, library, rocm, names)
    for twin, links in library.links.items():
        for name in links.split():
            rows[name] = Row(name, "link", twin, "curated", roc=library.roc.link if library.roc else "")
    for override in library.rows:
        if override.cells.get("kind") in ("header", "link"):
            for name in plain_names(override.names):
                rows.setdefault(
                    name, Row(name, override.cells["kind"], source="curated", note=library.advice_for(name))
                )
    for row in rows.values():
        having = [release for release, headers in cuda.headers.items() if row.cuda in headers]
        if having and not library.has_own_releases and library.cuda_headers:
            row.cuda_removed = show_release(
                min((each for each in cuda.headers if each > max(having)), default=None)
            )
    return list(rows.values())
