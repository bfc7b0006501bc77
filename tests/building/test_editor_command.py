"""The server's command that ports and builds."""

import os
import select

import pytest
from building.driver import BARE_HEADERS, KERNEL, makefile, sources_of
from support.cli import run_hipls, write_tree
from support.lsp_client import Editor, ResponseError, path_of
from support.paths import ROCM_PATH

COMMAND = "hipls.portAndBuild"
TRUSTED = {"trusted": True, "buildFolder": "out"}


@pytest.fixture
def editor_in(monkeypatch, tmp_path):
    """The repair loop has its own tests, and would take most of the time here."""
    monkeypatch.setenv("HIPLS_CLANG", str(tmp_path / "missing"))
    settings = {"arch": ["gfx90a"], "rocmPath": str(ROCM_PATH)}
    return lambda folder: Editor(folder, options=settings, env=BARE_HEADERS)


def test_it_builds_and_one_undo_takes_the_port_back(editor_in, tmp_path):
    source = "#ifdef BROKEN\n#error\n#endif\n" + KERNEL
    before = sources_of(write_tree(tmp_path, {"k.cu": source, "Makefile": makefile("k.cu", flags="$(MORE)")}))
    with editor_in(tmp_path) as editor:
        result = editor.command(COMMAND, TRUSTED)
        assert result["succeeded"] and result["findings"] == []
        assert [(path_of(each["uri"]).name, each["text"]) for each in result["products"]] == [
            ("libwork.a", "1 kernel for gfx90a")
        ]
        result = editor.command(COMMAND, {**TRUSTED, "arguments": ["MORE=-DBROKEN"]})
        (blocker,) = result["findings"]
        line = path_of(blocker["uri"]).read_text().splitlines()[blocker["range"]["start"]["line"]]
        assert not result["succeeded"] and line == "#error" and "#error" in path_of(result["log"]).read_text()
        editor.command("hipls.undo")
    assert sources_of(tmp_path) == before


def test_nothing_runs_without_trust_or_with_unsaved_edits(editor_in, tmp_path):
    write_tree(tmp_path, {"k.cu": KERNEL, "Makefile": "X := $(shell touch ran)\nall:\n\ttrue\n"})
    with editor_in(tmp_path) as editor:
        with pytest.raises(ResponseError, match="trust"):
            editor.command(COMMAND, {})
        editor.open(tmp_path / "k.cu", KERNEL + "// more\n")
        with pytest.raises(ResponseError, match="save k.cu first"):
            editor.command(COMMAND, TRUSTED)
    assert not (tmp_path / "ran").exists()


def test_a_build_that_hangs_holds_off_other_ports_until_it_is_cancelled(editor_in, tmp_path):
    rules = "X = nvcc\nall:\n\techo $$$$ > ../started; exec sleep 600\n"
    folder = write_tree(tmp_path / "project", {"k.cu": KERNEL, "Makefile": rules})
    before = sources_of(folder)
    os.mkfifo(tmp_path / "started")
    with editor_in(folder) as editor:
        request = editor.send_request(
            "workspace/executeCommand", {"command": COMMAND, "arguments": [TRUSTED]}
        )
        ended = os.pidfd_open(int((tmp_path / "started").read_text()))
        with pytest.raises(ResponseError, match="building"):
            editor.command("hipls.undo")
        editor.notify("$/cancelRequest", {"id": request})
        with pytest.raises(ResponseError):
            editor.result_of(request)
        assert select.select([ended], [], [], 60)[0]
        os.close(ended)
    run_hipls("undo", cwd=folder)
    assert sources_of(folder) == before
