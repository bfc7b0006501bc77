"""The parts of tools/mappings that decide something, on small made-up headers."""

import pytest

from tools.mappings.calls import Comparison, merge
from tools.mappings.compiler import Cache, cuda_flags
from tools.mappings.cuda_side import CudaName
from tools.mappings.kits import Kit, Part
from tools.mappings.libraries import Library, read_libraries
from tools.mappings.published import Entry, read_table
from tools.mappings.rocm_side import Dates, Reading, Sightings, date
from tools.mappings.rows import Row, read_rows, write_table
from tools.mappings.scanner import scan

LIBRARY = Library("toy", "cuToy", "hipToy", hip_includes="hiptoy.h")
SEEN = Sightings(present={(6, 4)}, absent={(5, 7), (7, 2)})


def told(added=None, removed=None):
    return Entry("name", added, None, removed)


@pytest.mark.parametrize(
    ("entry", "announced", "expected"),
    [
        (None, [], Dates((5, 7), (6, 4), (6, 4), (7, 2))),
        (told((6, 1), (7, 0)), [], Dates((6, 0), (6, 1), (6, 4), (7, 0))),
        (None, [(6, 3), (5, 0)], Dates((6, 2), (6, 3), (6, 4), (7, 2))),
        (told((5, 5), (6, 2)), [], Dates((5, 7), (6, 4), (6, 4), (7, 2))),
    ],
    ids=["headers alone", "narrowed by the tables", "by a changelog", "headers win"],
)
def test_dating(entry, announced, expected):
    assert date(SEEN, entry, announced) == expected


def kit_of(folder, release, name, text):
    folder.mkdir()
    (folder / name).write_text(text)
    return Kit((Part(folder, release),))


@pytest.mark.slow
def test_calls_are_compared_by_the_compiler(tmp_path):
    ours = """
        typedef struct Thing *cuThing;
        int cuSame_v2(cuThing thing, int size);
        #define cuSame cuSame_v2
        int cuDefault(int size, int flags = 0);
        int cuSize(int *size);
        int cuRead(const char *text);
        int cuCopy(int to, int from);
    """
    theirs = """
        typedef void *hipThing;
        int hipSame(hipThing thing, long size);
        int hipDefault(int size, int flags);
        int hipSize(long *size);
        int hipRead(char *text);
        int hipCopy(int from, int to);
    """
    cache = Cache(tmp_path / "cache")
    cuda = kit_of(tmp_path / "cuda", (13, 0), "cutoy.h", ours)
    declared, _ = scan(cache, cuda, ["#include <cutoy.h>"], cuda_flags(cuda, for_device=False))
    reading = Reading(cache, kit_of(tmp_path / "rocm", (6, 4), "hiptoy.h", theirs), [LIBRARY])
    stems = ["Same", "Default", "Size", "Read", "Copy"]
    comparison = Comparison(reading, lambda word: word.replace("cuThing", "hipThing"))
    comparison.compare(
        [
            (CudaName(f"cu{stem}", "function", LIBRARY, {(13, 0): declared[f"cu{stem}"]}), f"hip{stem}")
            for stem in stems
        ]
    )
    found = [comparison.differences[f"cu{stem}", f"hip{stem}"] for stem in stems]
    assert [merge({6: each})[0] for each in found] == ["", "count:1", "type:1/1", "const:1/1", "order:2"]
    assert merge({6: found[2], 7: []}) == ("type:1/1@6", "In ROCm 6, argument 1 is long *, not int *.")


def test_a_published_table_is_read_by_its_headings(tmp_path):
    path = tmp_path / "table.md"
    path.write_text(
        "## **1. Data types**\n|**CUDA**|**A**|**R**|**HIP**|**A**|\n|:--|\n"
        "|`cuA`| |12.0|`hipA`|6.1.0|\n|`cuB`| | | | |\n"
    )
    first, second = read_table(path)
    assert (first.cuda.removed, first.hip, first.is_function) == (
        (12, 0),
        Entry("hipA", (6, 1), None, None),
        False,
    )
    assert second.hip is None


def test_a_table_is_sorted_and_marks_its_fallbacks(tmp_path):
    path = tmp_path / "toy.tsv"
    write_table(
        path,
        LIBRARY,
        [[Row("cuB", "function", "hipB"), Row("cuB", "function", "hipOldB")], [Row("cuA", "function")]],
    )
    assert [(row.cuda, row.hip) for row in read_rows(path)] == [
        ("cuA", ""),
        ("cuB", "hipB"),
        ("|cuB", "hipOldB"),
    ]


def test_the_tables_hold_what_the_curated_files_say(rows):
    """They are edited apart, and only scripts/refresh-mappings brings them together."""
    by_name = {row["cuda"]: row for row in rows}
    for library in read_libraries():
        for name, twins in library.pairs.items():
            assert name.startswith(".") or by_name[name]["hip"] in (twins.split() or [None]), name
        for name, twin in library.roc_pairs.items():
            assert by_name[name]["roc"] == (twin or None), name
