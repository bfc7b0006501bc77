"""The program that turns mappings/lists/*.tsv into headers."""

import subprocess

import pytest
from support.paths import BUILD

COLUMNS = "# A comment.\nname:str\tadvice:text\tplace:number\n"


def compile_list(folder, text):
    (folder / "two_words.tsv").write_text(text)
    command = [BUILD / "mappings/lists/hipls-compile-list", "out.h", "two_words.tsv"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_list_becomes_a_typed_array(tmp_path):
    assert compile_list(tmp_path, COLUMNS + 'a\tsay "b\\c"??/\t2\n\n# Another.\nd\n').returncode == 0
    assert (tmp_path / "out.h").read_text().split("typedef struct {\n")[1].splitlines() == [
        "  Str name;",
        "  const char *advice;",
        "  size_t place;",
        "} TwoWordsRow;",
        "",
        "static const TwoWordsRow TWO_WORDS[] = {",
        r'    {STR_INIT("a"), "say \"b\\c\"\?\?/", 2},',
        '    {STR_INIT("d"), 0, 0},',
        "};",
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("# Nothing else.\n", "no line names the columns"),
        ("name\n", "NAME:number, not name"),
        (COLUMNS + "a\tb\tfirst\n", "a number is expected, not first"),
        (COLUMNS + "a\tb\t1\tc\n", "too many cells in the row a"),
        (COLUMNS + 'a\t"b\n', "a quote is not closed in the row a"),
    ],
)
def test_a_bad_list_stops_the_build(tmp_path, text, problem):
    done = compile_list(tmp_path, text)
    assert done.returncode == 1
    assert done.stderr.startswith("two_words.tsv: ")
    assert problem in done.stderr
    assert not (tmp_path / "out.h").exists()
