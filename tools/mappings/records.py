"""Compares CUDA's structs with their twins, field by field."""

import re

from tools.mappings.cuda_side import CudaName
from tools.mappings.libraries import Library, plain_names
from tools.mappings.rocm_side import RocmSide, Sightings, date
from tools.mappings.rows import Row
from tools.mappings.scanner import Declaration

PADDING = re.compile(r"(?i)(.*\.)?(_.*|reserved.*|pad\d*|padding.*)")


def fields_in_any_release(name: CudaName) -> list[str]:
    every = (field for declaration in name.declarations.values() for field in declaration.fields)
    return [field for field in dict.fromkeys(every) if not PADDING.fullmatch(field)]


def field_rows(name: CudaName, twin: str, rocm: RocmSide) -> list[Row]:
    """One for each field that some release of the twin lacks, or has under another name."""
    forms = [each for reading in rocm.compared if (each := reading.declarations.get(twin)) and each.fields]
    rows: list[Row] = []
    for field in fields_in_any_release(name):
        full = f"{name.name}.{field}"
        if all(field in form.fields for form in forms) or any(
            full.startswith(f"{row.cuda}.") for row in rows
        ):
            continue
        spelled = name.library.pairs.get(f".{field}", field)
        wanted = field if spelled == field else spelled.partition(".")[0]
        seen = Sightings()
        for form in forms:
            (seen.present if wanted in form.fields else seen.absent).add(form.release)
        if not seen.present:
            advice = name.library.family_note(full) or "Do without it."
            rows.append(Row(full, "field", source="headers", note=advice))
            continue
        row = Row(full, "field", spelled, "headers")
        if seen.absent:
            row.set_dates(date(seen, None, []))
        rows.append(row)
    return rows


def curated_fields(library: Library) -> list[Row]:
    overrides = [override for override in library.rows if override.cells.get("kind") == "field"]
    return [Row(name, "field", source="curated") for each in overrides for name in plain_names(each.names)]


def outer_fields(record: Declaration) -> list[str]:
    return [field for field in record.fields if "." not in field]


def show_fields(record: Declaration) -> str:
    return f"{record.tag or 'struct'} {{ {', '.join(outer_fields(record))} }}"


def agreeing_fields(ours: Declaration, theirs: Declaration) -> int | None:
    """How many values in braces land in the same fields; None when all do."""
    given, wanted = outer_fields(ours), outer_fields(theirs)
    while given and PADDING.fullmatch(given[-1]):
        given.pop()
    for place, field in enumerate(given):
        if place == len(wanted):
            break
        is_respelled = field not in wanted and wanted[place] not in given
        if field != wanted[place] and not is_respelled:
            return place
    return None


def compare_record(name: CudaName, row: Row, rocm: RocmSide) -> list[Row]:
    """Marks `row` where the twin differs, and returns the rows of its fields."""
    ours, theirs = name.newest, rocm.newest(row.hip)
    if not ours or not theirs:
        return []
    codes, sentences = [], []
    fields = field_rows(name, row.hip, rocm)
    if fields:
        shown = [field.cuda.partition(".")[2] for field in fields]
        more = f" and {len(shown) - 6} more" if len(shown) > 7 else ""
        codes.append("fields")
        sentences.append(
            f"These fields are missing or differ: {', '.join(shown[:6] if more else shown)}{more}."
        )
    forms = [each for reading in rocm.compared if (each := reading.declarations.get(row.hip)) and each.fields]
    agreeing = [count for form in forms if (count := agreeing_fields(ours, form)) is not None]
    if agreeing:
        codes.append(f"layout:{min(agreeing)}")
        sentences.append("Its fields are in another order, so set them by name.")
        row.cuda_signature, row.hip_signature = show_fields(ours), show_fields(theirs)
    if ours.tag and theirs.tag != ours.tag and theirs.kind == "type":
        codes.append("tag")
        sentences.append(f"It is a typedef, so `{ours.tag}` may not precede it.")
    if codes:
        row.fit, row.mismatch, row.note = "signature", " ".join(codes), " ".join(sentences)
    return fields
