"""Files as people and their tools save them, files that cannot be ported, and faulty settings."""

import json
import os
import subprocess

import pytest
from cli.trees import CUDA, HIP, NEEDS_SUPPORT, without_privileges
from support.cli import check, run_hipls, write_tree
from support.paths import HIPLS

# The port has to add lines, which must take the file's line ends.
SOURCE = '// NOTE\nconst char *text = "NOTE";\n' + NEEDS_SUPPORT + "void release(void *p) { cudaFree(p); }\n"
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "byte-order mark and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "latin-1": lambda text: text.replace("NOTE", "déjà vu ÿ").encode("latin-1"),
    "gbk": lambda text: text.replace("NOTE", "释放显存").encode("gbk"),
    "shift-jis": lambda text: text.replace("NOTE", "メモリを解放する").encode("shift_jis"),
    # In these the second byte of a character is that of a backslash.
    "gbk with a backslash byte": lambda text: text.replace("NOTE", "乗法").encode("gbk"),
    "shift-jis with a backslash byte": lambda text: text.replace("NOTE", "表示").encode("shift_jis"),
    "a stray NUL": lambda text: text.replace("NOTE", "a\0b").encode(),
}


@pytest.mark.parametrize("style", ["rewrite", "header"])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_ports_like_the_clean_file(form, style, tmp_path):
    def port(text):
        return run_hipls("port", "--style", style, "-", stdin=text, cwd=tmp_path).stdout

    clean = port(SOURCE).decode()
    assert "hipFree" in clean and clean.count("\n") > SOURCE.count("\n")
    assert port(FORMS[form](SOURCE)) == FORMS[form](clean)


@pytest.mark.parametrize("encoding, word", [("shift_jis", "機能"), ("gbk", "加乗")])
def test_a_backslash_byte_at_the_end_of_a_comment_or_string_hides_no_code(encoding, word, tmp_path):
    text = (
        f"#include <cuda_runtime.h>\nvoid f() {{\n  // {word}\n"
        f'  cudaFree(0);\n  puts("{word}"); cudaFree(0);\n}}\n'
    )
    assert word.encode(encoding).endswith(b"\\")
    ported = run_hipls("port", "-", stdin=text.encode(encoding), cwd=tmp_path).stdout
    assert ported.count(b"hipFree") == 2


def test_mixed_line_ends_stay_as_they_are(tmp_path):
    text = "#include <cuda_runtime.h>\r\nvoid f() {\n  cudaFree(0);\r  cudaFree(0);\r\n}"
    expected = text.replace("cuda_runtime", "hip/hip_runtime").replace("cuda", "hip")
    assert run_hipls("port", "-", stdin=text, cwd=tmp_path).stdout.decode() == expected


@pytest.mark.parametrize("form", ["crlf", "cr", "byte-order mark", "latin-1"])
def test_findings_keep_their_lines_and_columns(form, tmp_path):
    def places(text):
        write_tree(tmp_path, {"a.cu": text})
        return [(each["line"], each["column"], each["code"]) for each in check(tmp_path / "a.cu")]

    assert places(FORMS[form](CUDA)) == places(CUDA) != []


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_wide_encodings_are_refused_by_name(encoding, tmp_path):
    write_tree(tmp_path, {"a.cu": CUDA.encode(encoding)})
    done = run_hipls("port", "--write", "a.cu", cwd=tmp_path, status=2)
    assert f"a.cu: the file is {encoding[:6].upper()}" in done.stderr.decode()
    assert (tmp_path / "a.cu").read_bytes() == CUDA.encode(encoding)


@pytest.fixture
def spoilt_tree(tmp_path):
    names = ("good.cu", "secret.cu", "huge.cu", "closed/a.cu")
    tree = write_tree(tmp_path / "tree", {**dict.fromkeys(names, CUDA), "binary.cu": bytes(range(256)) * 9})
    os.truncate(tree / "huge.cu", (64 << 20) + 1)
    os.mkfifo(tree / "pipe.cu")
    (tree / "secret.cu").chmod(0)
    (tree / "closed").chmod(0)
    yield tree
    (tree / "closed").chmod(0o700)


@pytest.mark.parametrize(
    "command",
    ["port --write", "port --write --rename", "port --out ../out", "port --diff", "check", "report"],
)
def test_each_bad_file_is_named_and_the_rest_is_done(command, spoilt_tree):
    arguments = [*without_privileges(), HIPLS, *command.split(), "."]
    done = subprocess.run(arguments, cwd=spoilt_tree, capture_output=True, text=True, timeout=600)
    assert done.returncode == 2
    for complaint in (
        "binary.cu: the file is binary",
        "huge.cu: larger than 64 MiB",
        "pipe.cu: not a regular file",
        "secret.cu: permission denied",
        "closed: permission denied",
    ):
        assert complaint in done.stderr
    written = [*spoilt_tree.parent.glob("*/good.cu"), *spoilt_tree.glob("*.hip")]
    assert "good.cu" in done.stdout or HIP in [path.read_text() for path in written]


@pytest.mark.parametrize(
    "settings",
    [
        '\ufeff{"exclude": ["b.cu"]}',
        '// why\r\n{ /* this */ "exclude": ["b.cu",], }\r\n',
        '{"exclude": "b.cu", "$schema": "https://example.org/a//b"}',
        '// déjà\n{"exclude": ["b.cu"]}'.encode("latin-1"),
    ],
)
def test_settings_may_be_written_loosely(settings, tmp_path):
    write_tree(tmp_path, {".hipls.json": settings, "a.cu": CUDA, "b.cu": CUDA})
    assert {each["file"] for each in check(".", cwd=tmp_path)} == {"a.cu"}


@pytest.mark.parametrize(
    "settings, message",
    [
        ('{\n  "exlude": []\n}', '.hipls.json:2:3: There is no setting "exlude". Did you mean "exclude"?'),
        ('{\n\n  "arch" "gfx90a"\n}', ".hipls.json:3:"),
        ('{\n  "style": "headers"\n}', '.hipls.json:2:3: "style" cannot be "headers"'),
        ('{\n  // "arch" names a GPU\n  "arch": "sm_80"\n}', ".hipls.json:3:3: "),
        ('{\r\r  "arch" "gfx90a"\r}', ".hipls.json:3:"),
        ('{\n\u00a0"arch": "gfx90a"}', "no-break space"),
        ("{\u201carch\u201d: 1}", "straight double quotes"),
        ('{"includePaths": "C:\\include"}', "write / for each backslash"),
        ('{"exclude": "déjà"}'.encode("latin-1"), "save the file as UTF-8"),
        ('{"defines": "-DGPU"}', '1:2: "-DGPU" defines no macro'),
        ('{"exempt": "cudaFree, cudaMalloc"}', "List each name by itself"),
        ('{"mappings": "lost.tsv"}', "lost.tsv: no such file"),
        ("[]", "must be one object"),
        ("{}".encode("utf-16-le"), "UTF-16"),
    ],
)
def test_faulty_settings_stop_a_port_and_name_the_line(settings, message, tmp_path):
    write_tree(tmp_path, {".hipls.json": settings, "a.cu": CUDA})
    assert message in run_hipls("port", "--write", ".", cwd=tmp_path, status=2).stderr.decode()
    assert (tmp_path / "a.cu").read_text() == CUDA


def test_blanks_around_a_name_in_the_settings_do_no_harm(tmp_path):
    write_tree(tmp_path, {".hipls.json": '{"exempt": [" cudaFree "]}', "a.cu": "int a = cudaFree(0);\n"})
    assert "cudaFree(0)" in run_hipls("port", "a.cu", cwd=tmp_path).stdout.decode()


def port_with_flags(folder, files):
    """Only with `-I right` is cudaFree the project's own, which a port leaves alone."""
    sources = {
        "src/a.cu": '#include "config.h"\nvoid f() { cudaFree(1); }\n',
        "src/near/config.h": "",
        "right/config.h": "void cudaFree(int slot);\n",
    }
    done = run_hipls("port", "src/a.cu", cwd=write_tree(folder, {".git": "", **sources, **files}))
    return done.stdout.decode(), done.stderr.decode()


def database(command):
    return json.dumps([{"directory": ".", "file": "src/a.cu", "command": command}], ensure_ascii=False)


@pytest.mark.parametrize(
    "files",
    [
        {"compile_commands.json": database("nvcc\u00a0-I\u00a0right\u00a0-c\u00a0src/a.cu")},
        {"compile_commands.json": "\ufeff" + database("nvcc -Iright")},
        {"compile_commands.json": database("nvcc @a.rsp"), "a.rsp": "\ufeff-Iright\r\n"},
        {
            "compile_commands.json": database("nvcc -Ia\u00a0b"),
            "a\u00a0b/config.h": "void cudaFree(int slot);\n",
        },
        {"compile_flags.txt": "\ufeff-DA\r-I\u00a0right\r"},
        {"compile_commands.json": database("nvcc -Iright").encode("utf-16")},
        {"compile_commands.json": database("nvcc @a.rsp"), "a.rsp": "-Iright".encode("utf-16")},
        {"compile_flags.txt": "-Iright".encode("utf-16")},
    ],
)
def test_compile_flags_are_read_however_they_were_saved(files, tmp_path):
    assert "cudaFree(1)" in port_with_flags(tmp_path, files)[0]


@pytest.mark.parametrize(
    "files, message",
    [
        ({"compile_commands.json": ""}, "compile_commands.json: the file is empty"),
        ({"compile_commands.json": database("nvcc")[:-2]}, "compile_commands.json:1:"),
        ({"compile_commands.json": database("nvcc").encode("utf-16-le")}, ".json: the file is UTF-16"),
        ({"compile_flags.txt": "-Iright".encode("utf-32")}, "compile_flags.txt: the file is UTF-32"),
    ],
)
def test_a_port_names_the_compile_flags_that_it_could_not_read(files, message, tmp_path):
    text, complaints = port_with_flags(tmp_path, files)
    assert "hipFree(1)" in text
    assert message in complaints
