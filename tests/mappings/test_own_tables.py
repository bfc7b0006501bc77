"""A project's own tables, and the compiler of the built-in ones, which reads them the same way."""

import json
import subprocess

import pytest
from support.cli import run_hipls, write_tree
from support.paths import BUILD

SOURCE = "void f() { myCudaSort(0); cudaFree(0); cudaMalloc(0, 0); }\n"
PORTED = "void f() { myHipSort(0); pooledFree(0); hipMalloc(0, 0); }\n"
CLEAN = "cuda\thip\tnote\nmyCudaSort\tmyHipSort\tIt is stable, too.\ncudaFree\tpooledFree\n"


def project(folder, table, source=SOURCE, **settings):
    files = {
        ".hipls.json": json.dumps({"mappings": ["own.tsv"], **settings}),
        "own.tsv": table,
        "a.cu": source,
    }
    return write_tree(folder, files)


def hipls(folder, *arguments, status=0):
    done = run_hipls(*arguments, cwd=folder, status=status)
    return done.stdout.decode(), done.stderr.decode()


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        '"CUDA"\t"Hip"\t"NOTE"\n"myCudaSort"\t"myHipSort"\t"It is stable,\ntoo."\n'
        '"cudaFree"\t"pooledFree"\t""\n',
        "\t\t\n" + CLEAN.replace("\n", "\t\t\n\t\t\t\n\n"),
        "# ours\nnote\t hip\tcuda \nIt is stable, too.\t myHipSort \tmyCudaSort\n\tpooledFree\tcudaFree\n",
    ],
    ids=["clean", "mark and CRLF", "CR", "no last line end", "quotes and case", "empty rows", "other order"],
)
def test_rows_are_added_and_overridden_however_the_table_was_saved(tmp_path, table):
    folder = project(tmp_path, table)
    text, complaints = hipls(folder, "port", "a.cu")
    assert text.endswith(PORTED)
    assert "own.tsv" not in complaints
    assert "note      It is stable, too.\n" in hipls(folder, "lookup", "myHipSort")[0]


@pytest.mark.parametrize(
    ("table", "place", "cause"),
    [
        ("cuda\thip\tkind\na\tb\tfunktion\n", "2:5", 'unknown kind "funktion"'),
        ("cuda\thip\tfirst_seen\na\tb\tsoon\n", "2:5", "not a release"),
        ("cuda\thip\tmismatch\na\tb\ttype:5/2\n", "2:5", "not a mismatch"),
        ("cuda\thip\na\tb\r\na\tc\r\n", "3:1", "already has a row, on line 2"),
        ("cuda\thip\na\tb(); evil()\n", "2:3", "not a name"),
        ("cuda\thip\na\tb\tc\n", "2:5", "under no column"),
        ("cuda\thip\n\tb\n", "2:1", "no CUDA name"),
        ('cuda\thip\na\t"b\n', "2:3", "never closed"),
        ("cuda\thip\tcolour\n", "1:10", 'unknown column "colour"'),
        ("cuda,hip\na,b\n", "1:1", "with tabs between them"),
    ],
)
def test_a_fault_is_placed_and_the_built_in_rows_still_serve(tmp_path, table, place, cause):
    text, complaints = hipls(project(tmp_path, table), "port", "a.cu", status=(0, 2))
    [line] = [line for line in complaints.splitlines() if "own.tsv" in line]
    assert f"own.tsv:{place}:" in line
    assert cause in line
    assert "hipFree(0); hipMalloc(0, 0);" in text


def test_a_title_worded_headings_and_a_decimal_comma(tmp_path):
    folder = project(tmp_path, "Our names\t\t\n\nCUDA\tHIP\tFirst Seen\nmyCudaSort\tmyHipSort\t6,4\n")
    text, complaints = hipls(folder, "lookup", "myCudaSort")
    assert "since 6.4" in text
    assert complaints == ""


def test_the_sound_rows_of_a_faulty_table_serve(tmp_path):
    assert hipls(project(tmp_path, CLEAN + "a b\tc\n"), "port", "a.cu")[0].endswith(PORTED)


def test_names_can_be_exempted(tmp_path):
    folder = project(tmp_path, CLEAN, exempt=["cudaMal*", "myCudaSort"])
    assert "myCudaSort(0); pooledFree(0); cudaMalloc(0, 0);" in hipls(folder, "port", "a.cu")[0]
    assert "exempt" in hipls(folder, "lookup", "cudaMalloc", status=2)[1]


def test_own_rows_reach_fields_calls_and_headers(tmp_path):
    table = (
        "cuda\thip\tfit\tmismatch\tnote\nmy/cuda.h\tmy/hip.h\nJob.cudaQueue\thipQueue\n"
        "startCuda\tstartHip\tsignature\tcount:2\tIt takes no flags.\n"
    )
    source = "#include <my/cuda.h>\nvoid f(Job job) {\n  startCuda(job.cudaQueue);\n  startCuda(0, 1);\n}\n"
    text, complaints = hipls(project(tmp_path, table, source), "port", "a.cu")
    assert "#include <my/hip.h>" in text
    assert "  startHip(job.hipQueue);\n  startCuda(0, 1);\n" in text
    assert "It takes no flags." in complaints


HEAD = "#library\tA\tB\ncuda\tkind\thip\tnote\n"


@pytest.mark.parametrize(
    ("second", "error"),
    [
        (HEAD + "cuA\tfunction\thipB\n", "b.tsv:3:1: error: cuA already has a row, in a.tsv"),
        (HEAD + "cuB\tfunction\n", "b.tsv:3:1: error: the row needs a note"),
        (HEAD + "cuB\t\thipB\n", "b.tsv:3:1: error: the row has no kind"),
        (HEAD + "\ncuB\tthing\thipB\n", "b.tsv:4:5: error: unknown kind"),
    ],
)
def test_a_faulty_built_in_row_fails_the_build(tmp_path, second, error):
    write_tree(tmp_path, {"a.tsv": HEAD + "cuA\tfunction\thipA\n", "b.tsv": second})
    command = [BUILD / "mappings/hipls-compile-tables", "out.c", "a.tsv", "b.tsv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert error in done.stderr
    assert not (tmp_path / "out.c").exists()
