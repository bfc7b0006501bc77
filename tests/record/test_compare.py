"""`hipls compare` on records from an NVIDIA GPU, whole and spoilt."""

import struct

import pytest
from record.records import compare, nvidia_file, nvidia_record, nvidia_records
from support.cli import run_hipls, write_tree
from support.lsp_client import Editor, ResponseError

GOOD = nvidia_record("matrix_product")


def test_each_record_agrees_with_itself(tmp_path):
    for name in nvidia_records():
        path = nvidia_file(tmp_path, name)
        assert compare(path, path)["difference"] is None


def test_a_graph_is_compared_as_a_whole(tmp_path):
    found = compare(nvidia_file(tmp_path, "graphs"), nvidia_file(tmp_path, "faulty_graphs"))["difference"]
    assert (found["calls"][0]["kind"], found["output"]["element"]) == ("graph", 9)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (GOOD[:5], "is cut short: it ends within its header"),
        (GOOD[:20], "is cut short: it ends within its header"),
        (GOOD[:24], f"is cut short: it has 24 of its {len(GOOD)} bytes"),
        (GOOD[:-1], f"is cut short: it has {len(GOOD) - 1} of its {len(GOOD)} bytes"),
        (b"\x7fELF" + GOOD, "is not a record that `hipls record` wrote"),
        (GOOD[:12] + struct.pack("<I", 2) + GOOD[16:], "was written by a newer hipls: it has format 2"),
        (GOOD[:16] + bytes(8) + GOOD[24:], "is damaged in its header"),
        (GOOD[:900] + bytes([GOOD[900] ^ 1]) + GOOD[901:], "is damaged in the entry that starts at byte"),
        (GOOD[:16] + struct.pack("<Q", 24), "holds no launch and no copy"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_gets_a_clear_error(tmp_path, data, message):
    write_tree(tmp_path, {"good.rec": GOOD, "bad.rec": data})
    for words in (["bad.rec", "good.rec"], ["good.rec", "bad.rec"], ["good.rec"] * 2 + ["--noise=bad.rec"]):
        done = run_hipls("compare", *words, cwd=tmp_path, status=2)
        assert done.stderr.decode().startswith(f"hipls: bad.rec {message}") and not done.stdout


def test_a_write_that_was_not_finished_is_left_out(tmp_path):
    write_tree(tmp_path, {"a.rec": GOOD, "b.rec": GOOD + b"\x03\xff\x7fhalf a frame"})
    assert compare(tmp_path / "a.rec", tmp_path / "b.rec")["difference"] is None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.rec"], "needs two records"),
        (["a.rec", "gone.rec"], "cannot read gone.rec"),
        (["a.rec", "a.rec", "a.rec"], "with --noise"),
        (["a.rec", "a.rec", "nowhere"], "there is no file or folder nowhere"),
        (["a.rec", "a.rec", "--noise", "other.rec"], "are not two runs of one program"),
        *[(["a.rec", "a.rec", f"--tolerance={text}"], "the tolerance is") for text in ("x", "-1", "int=0.1")],
    ],
)
def test_bad_use(tmp_path, words, message):
    write_tree(tmp_path, {"a.rec": GOOD, "other.rec": nvidia_record("larger_than_the_sample")})
    assert message in run_hipls("compare", *words, cwd=tmp_path, status=2).stderr.decode()


def test_the_result_is_a_diagnostic_that_follows_the_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("HIPLS_CLANG", str(tmp_path / "missing"))
    files = {
        ".git/HEAD": "",
        "src/k.hip": "#include <hip/hip_runtime.h>\n__global__ void negate(int *data) {}\n",
        "a.rec": nvidia_record("other_kernel"),
        "b.rec": nvidia_record("missing_call"),
    }
    with Editor(write_tree(tmp_path, files)) as editor:
        result = editor.command("hipls.compare", {"original": "a.rec", "port": (tmp_path / "b.rec").as_uri()})
        assert result["differs"] and result["message"].startswith("The runs make different calls: a.rec has")
        uri = editor.open(tmp_path / "src/k.hip")
        assert result["location"] == {"uri": uri, "range": editor.range(uri, "negate")}
        (shown,) = editor.diagnostics(uri)
        assert (shown["range"], shown["message"]) == (result["location"]["range"], result["message"])

        editor.replace(uri, "__global__", "\n\n__global__")
        moved = editor.range(uri, "negate")
        editor.diagnostics(uri, lambda diagnostics: [each["range"] for each in diagnostics] == [moved])
        with pytest.raises(ResponseError, match=r"k\.hip is not a record"):
            editor.command("hipls.compare", {"original": "a.rec", "port": "src/k.hip"})
        assert not editor.command("hipls.compare", {"original": "a.rec", "port": "a.rec"})["differs"]
        editor.diagnostics(uri, lambda diagnostics: not diagnostics)

        editor.command("hipls.compare", {"original": "a.rec", "port": "b.rec"})
        editor.diagnostics(uri, lambda diagnostics: len(diagnostics) == 1)
        editor.command("hipls.compare")
        editor.diagnostics(uri, lambda diagnostics: not diagnostics)
