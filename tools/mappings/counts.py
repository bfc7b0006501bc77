"""python3 -m tools.mappings.counts HIPLS HIPIFY-PERL: prints docs/mapping-counts.md."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.mappings.peer import TABLE_RULES, Outcome, compare, peer_rewrites, table_rows


def table(headings: list[str], rows: list[list[object]], align: str) -> Iterator[str]:
    yield f"| {' | '.join(headings)} |"
    yield "|" + "|".join("--:" if side == "r" else "---" for side in align) + "|"
    for row in rows:
        yield f"| {' | '.join(f'{cell:,}' if isinstance(cell, int) else str(cell) for cell in row)} |"


def tally(rows: list[dict[str, Any]], by_peer: set[str]) -> list[int]:
    paired = [row for row in rows if row["hip"] and row["fit"] != "other-api"]
    return [
        len(rows),
        sum(row["hip"] != row["cuda"] for row in paired),
        sum(row["cuda"] in by_peer for row in rows),
        sum(row["hip"] == row["cuda"] for row in paired),
        sum(row["fit"] == "other-api" for row in rows),
        sum(not row["hip"] for row in rows),
        sum(row["verified"] for row in rows),
        sum(row["fit"] in ("signature", "behaviour") for row in rows),
    ]


def library_table(rows: list[dict[str, Any]], by_peer: set[str]) -> Iterator[str]:
    libraries = defaultdict(list)
    for row in rows:
        libraries[row["library"]].append(row)
    lines: list[list[object]] = [[name, *tally(own, by_peer)] for name, own in libraries.items()]
    lines.append(["**All**", *tally(rows, by_peer)])
    headings = [
        "Library",
        "Rows",
        "Renamed",
        "By hipify-perl",
        "Same name",
        "Other API",
        "No equivalent",
        "Verified",
        "Differ",
    ]
    yield from table(headings, lines, "l" + "r" * 8)


def reason_table(outcomes: list[Outcome], verdict: str) -> Iterator[str]:
    by_reason = defaultdict(list)
    for outcome in outcomes:
        if outcome.verdict == verdict:
            by_reason[outcome.reason].append(f"`{outcome.name}`")
    yield from table(
        ["Reason", "Names"], [[reason, ", ".join(names)] for reason, names in by_reason.items()], "ll"
    )


PAGE = """\
# Mappings in numbers

`scripts/refresh-mappings` writes this page, and a test keeps it true. [The mapping tables](dev/tables.md)
explains the rows.

## By library

{libraries}

- **Renamed**: has an equivalent of another name, in some ROCm release.
- **By hipify-perl**: the rows that hipify-perl 7.2.4 rewrites with its default options. It renames
  cuDNN to hipDNN, a wrapper that ROCm has dropped.
- **No equivalent** includes what HIP does not need.
- **Verified**: the tests compile a use of the HIP name against ROCm 7.2's headers.
- **Differ**: HIP's declaration or behaviour differs.

## Beside hipify-perl

hipify-perl 7.2.4 rewrites {total:,} names and headers, cuDNN's aside. With `--fixes all
--rocm-version 7.2`, hipls's tables rewrite {rewritten:,} of them ({share:.2%}), {same:,} to the same
name.

### Left as they are ({left})

{why_left}

### Rewritten to another name ({other})

{why_other}
"""


def page(hipls: Path, peer: Path) -> str:
    outcomes = compare(hipls, peer, *TABLE_RULES)
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    rewritten = len(outcomes) - verdicts["left"]
    rows = table_rows(hipls, "--rocm-version", "7.2")
    return PAGE.format(
        libraries="\n".join(library_table(rows, set(peer_rewrites(peer)))),
        total=len(outcomes),
        rewritten=rewritten,
        share=rewritten / len(outcomes),
        why_left="\n".join(reason_table(outcomes, "left")),
        why_other="\n".join(reason_table(outcomes, "other")),
        **{verdict: verdicts[verdict] for verdict in ("same", "left", "other")},
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    print(page(*(Path(argument).resolve() for argument in sys.argv[1:])), end="")
