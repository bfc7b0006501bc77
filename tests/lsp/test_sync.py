"""The server's copy of a text stays equal to the client's, or it says that it is not."""

import random

import pytest
from support.cli import run_hipls
from support.lsp_client import Editor, ResponseError, capabilities, frame
from support.lsp_samples import NEEDS_PERSON, NEEDS_SUPPORT, PLAIN, codes

ENCODINGS = ["utf-8", "utf-16", "utf-32"]
PIECES = [
    *["cudaMalloc", "cudaFree(p);", "cuda", "Free", "warpSize", "k<<<1, 32>>>();", "#include <cuda.h>\n"],
    *["#if 0\n", "#endif\n", "/*", "*/", "//", '"', 'R"(', ')"', "\\\n", "{", "}", " ", ""],
    *["\n", "\r\n", "\r", "é", "漢字", "😀", "\0", "\u2028"],
]


def using(encoding):
    return capabilities({"general.positionEncodings": [encoding, "utf-16"]})


def random_index(chance, text, low, high):
    index = chance.randint(low, min(high, len(text)))
    return index + (index > 0 and text[index - 1 : index + 1] == "\r\n")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_any_edits_give_the_diagnostics_of_opening_the_final_text(project, encoding):
    with Editor(project(), can=using(encoding)) as editor:
        assert editor.encoding == encoding
        seen = set()
        for seed in range(60):
            chance = random.Random(f"{encoding} {seed}")
            edited = editor.open(project() / "edited.cu", PLAIN + NEEDS_SUPPORT + NEEDS_PERSON)
            for _ in range(chance.randint(1, 12)):
                changes = []
                for _ in range(chance.randint(1, 4)):
                    text = editor.texts[edited]
                    start = random_index(chance, text, 0, len(text))
                    end = random_index(chance, text, start, start + chance.choice([0, 0, 3, 40]))
                    changes.append(editor.splice(edited, start, end, "".join(chance.choices(PIECES, k=2))))
                editor.send_changes(edited, changes)
                if chance.random() < 0.3:
                    editor.diagnostics(edited)
            fresh = editor.open(project() / "fresh.cu", editor.texts[edited])
            after_edits, after_opening = editor.diagnostics(edited), editor.diagnostics(fresh)
            assert repr(after_edits).replace("edited.cu", "fresh.cu") == repr(after_opening), seed
            assert editor.fix_all(edited) == editor.fix_all(fresh), seed
            seen.update(codes(after_edits))
            editor.close(edited)
            editor.close(fresh)
        assert len(seen) >= 4


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 16), ("utf-16", 10), ("utf-32", 9)])
def test_columns_count_in_the_negotiated_encoding(project, encoding, column):
    with Editor(project(), can=using(encoding)) as editor:
        uri = editor.open(project() / "a.cu", "#include <hip/hip_runtime.h>\n/*😀漢字*/  cudaStream_t s;\n")
        assert editor.diagnostics(uri)[0]["range"]["start"] == {"line": 1, "character": column}


FORMS = {
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "CR": NEEDS_SUPPORT.replace("\n", "\r").encode(),
    "mixed": PLAIN.replace(";\n", ";\r\n").encode(),
    "mark": b"\xef\xbb\xbf" + NEEDS_SUPPORT.encode(),
    "no last newline": PLAIN.rstrip().encode(),
    "Latin-1": PLAIN.replace("  cuda", "/*é*/ cuda").encode("latin-1"),
    "Shift-JIS": PLAIN.replace("  cuda", "/*表示*/ cuda").encode("shift_jis"),
    "NUL": PLAIN.replace("  cuda", "/*\0*/ cuda").encode(),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_form_of_a_file_ports_to_the_bytes_of_the_command_line(project, encoding):
    with Editor(project(), can=using(encoding)) as editor:
        for name, data in FORMS.items():
            path = project({f"{name}.cu": data}) / f"{name}.cu"
            ported = editor.fix_all(editor.open(path)).encode(errors="surrogateescape")
            assert ported == run_hipls("port", path).stdout != data, name


def test_half_a_surrogate_pair_shifts_nothing(editor, project):
    uri = editor.open(project() / "a.cu", "")
    changes = [{"text": "/*======*/ cudaStream_t s;"}]
    params = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": changes}
    body = frame({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params})
    editor.write(body.replace(b"======", rb"\ud83d"))
    editor.versions[uri] = 2
    renames = [each for each in editor.diagnostics(uri) if each["code"] == "cuda-api"]
    assert renames[0]["range"]["start"]["character"] == 6


FAR = {"line": 500, "character": 0}


@pytest.mark.parametrize(
    "changes", [[{"range": {"start": FAR, "end": FAR}, "text": "x"}], [{"range": 3, "text": "x"}], [{}], None]
)
def test_after_a_bad_edit_nothing_is_edited_until_the_text_is_known_again(editor, project, changes):
    uri = editor.open(project() / "a.cu", PLAIN)
    editor.diagnostics(uri)
    editor.send_changes(uri, changes)
    assert editor.actions(uri, "cudaMalloc") == []
    assert "open it again" in editor.params_of("window/showMessage")[-1]["message"]
    assert "hipMalloc" in editor.hover(uri, "cudaMalloc")
    with pytest.raises(ResponseError, match="lost track"):
        editor.command("hipls.portFile", {"uri": uri})
    editor.set_text(uri, PLAIN)
    assert "cuda" not in editor.fix_all(uri)


def test_an_edit_that_cannot_be_read_counts_as_lost(editor, project):
    uri = editor.open(project() / "a.cu", PLAIN)
    message = {"jsonrpc": "2.0", "method": "textDocument/didChange", "params": {"textDocument": {"uri": uri}}}
    editor.write(frame(message).replace(b"}}}", b"}]}"))
    assert editor.actions(uri, "cudaMalloc") == []


def test_a_file_is_known_by_its_path_and_named_as_the_client_spelt_it(editor, project):
    base = project().as_uri()
    uri = editor.open(f"{base}/a%20b%20%c3%a9@c+d%23%25.cu", PLAIN)
    assert editor.diagnostics(uri)
    other = {"textDocument": {"uri": f"{base}/a%20b%20%C3%A9%40c%2Bd%23%25.cu"}}
    assert editor.request("textDocument/codeLens", other)[0]["command"]["arguments"] == [{"uri": uri}]


def test_eglot_gets_uris_that_it_can_read(project):
    with Editor(project(), name="Eglot") as editor:
        editor.open(project() / "é é.cu", PLAIN)
        editor.wait_until(lambda: f"{project().as_uri()}/é%20é.cu" in editor.published)


def test_a_buffer_with_no_file_is_ported(editor):
    assert "hipMalloc" in editor.fix_all(editor.open("untitled:Untitled-1", PLAIN, "cuda-cpp"))
    assert editor.diagnostics(editor.open("untitled:Untitled-2", PLAIN, "markdown")) == []
