"""The index, and the port of a whole workspace."""

import shutil

import pytest
from support.cli import run_hipls, write_tree
from support.lsp_client import Editor, ResponseError, capabilities, path_of
from support.lsp_samples import NEEDS_PERSON, NEEDS_REVIEW, NEEDS_SUPPORT, NO_GPU, PLAIN, codes, files_in

TREE = {
    "CMakeLists.txt": "project(a CUDA)\nadd_executable(a src/plain.cu)\n",
    "src/plain.cu": PLAIN,
    "src/sum.cu": NEEDS_SUPPORT,
    "src/hard.cu": NEEDS_PERSON,
    "src/review.cu": NEEDS_REVIEW,
    "src/host.cpp": NO_GPU,
    "src/dos.cu": b"\xef\xbb\xbf" + (NEEDS_SUPPORT + PLAIN).replace("\n", "\r\n").encode(),
    "src/latin.cu": ("/* é */ " + NEEDS_REVIEW.replace("scale", "latin")).encode("latin-1"),
    "src/mixed.cu": PLAIN.replace(";\n", ";\r\n"),
    "own/.hipls.json": '{"exempt": ["cudaFree"]}',
    "own/own.cu": PLAIN,
}
CLIENTS = {
    "creates files": {},
    "only edits": {"workspace.workspaceEdit": None},
    "leaves closed files": {"experimental.hiplsWriteClosedFiles": True},
}


def ported_by_command_line(folder, *flags):
    copy = shutil.copytree(folder, folder.with_name("copy"))
    run_hipls("port", "--write", "--no-backup", *flags, copy)
    return files_in(copy)


def save(editor, result):
    for uri in set(result["uris"]) & set(editor.texts):
        editor.save(uri)


def names(items):
    return [path_of(each["uri"]).name for each in items]


@pytest.mark.parametrize("client", CLIENTS)
def test_one_step_ports_the_workspace_and_one_undoes_it(project, client):
    folder = project(TREE)
    original, expected = files_in(folder), ported_by_command_line(folder)
    with Editor(folder, can=capabilities(CLIENTS[client])) as editor:
        editor.open(folder / "src/plain.cu")
        result = editor.command("hipls.portWorkspace")
        save(editor, result)
        assert files_in(folder) == expected and "hipls_support.h" in expected
        assert result["applied"] and result["left"] >= 2
        assert len(editor.params_of("workspace/applyEdit")) == 1
        assert (len(result["uris"]) == 1) == (client == "leaves closed files")
        assert not editor.command("hipls.portWorkspace")["applied"]
        editor.wait_until(lambda: editor.status and editor.status["canUndo"])

        editor.open(folder / "src/sum.cu")
        save(editor, editor.command("hipls.undo"))
        assert files_in(folder) == original
        assert not editor.request("hipls/status")["canUndo"] and not (folder / ".hipls-undo").exists()
        with pytest.raises(ResponseError, match="no port to undo"):
            editor.command("hipls.undo")


def test_what_the_server_wrote_can_be_undone_after_it_has_gone(project):
    original = files_in(project(TREE))
    with Editor(project(), can=capabilities(CLIENTS["leaves closed files"])) as editor:
        assert editor.command("hipls.portWorkspace")["applied"]
    run_hipls("undo", cwd=project())
    assert files_in(project()) == original


def test_eglot_can_undo_in_a_file_whose_line_ends_it_has_changed(project):
    folder = project(TREE)
    with Editor(folder, name="Eglot", can=capabilities(CLIENTS["leaves closed files"])) as editor:
        editor.command("hipls.portWorkspace")
        uri = editor.open(folder / "src/dos.cu", (folder / "src/dos.cu").read_text("utf-8-sig"))
        editor.command("hipls.undo")
        assert editor.texts[uri] == NEEDS_SUPPORT + PLAIN


def test_a_port_takes_unsaved_text_and_changes_nothing_if_declined(editor, project):
    original = files_in(project(TREE))
    uri = editor.open(project() / "src/plain.cu", PLAIN + "cudaEvent_t unsaved;\n")
    editor.accepts_edits = False
    assert not editor.command("hipls.portWorkspace")["applied"]
    assert files_in(project()) == original
    editor.accepts_edits = True
    editor.command("hipls.portWorkspace", {"uri": (project() / "own").as_uri()})
    assert {name for name, data in files_in(project()).items() if data != original[name]} == {"own/own.cu"}
    editor.command("hipls.portWorkspace")
    assert "hipEvent_t unsaved" in editor.texts[uri]


@pytest.mark.parametrize("name", ["src/plain.cu", "src/latin.cu", "hipls_support.h"])
def test_undo_names_a_file_that_has_changed_since_and_restores_the_rest(editor, project, name):
    original = files_in(project(TREE))
    editor.command("hipls.portWorkspace")
    edited = (project() / name).read_bytes() + b"int more;\n"
    (project() / name).write_bytes(edited)
    result = editor.command("hipls.undo")
    assert f"{name}: not restored" in result["message"] and result["kept"] == [(project() / name).as_uri()]
    assert files_in(project()) == original | {name: edited}


@pytest.mark.parametrize("confirms", [True, False])
def test_review_fixes_wait_for_confirmation(editor, project, confirms):
    original = files_in(project(TREE))
    expected = ported_by_command_line(project(), "--fixes", "all" if confirms else "safe")
    editor.confirms = confirms
    editor.command("hipls.portWorkspace", {"fixes": "all"})
    (annotation,) = editor.params_of("workspace/applyEdit")[0]["edit"]["changeAnnotations"].values()
    assert annotation["needsConfirmation"]
    ported = files_in(project())
    assert ported["src/review.cu"] == expected["src/review.cu"]
    assert (b"hipls-review" in ported["src/review.cu"]) == confirms
    assert b"hipls-review" not in ported["src/latin.cu"] and b"hipDeviceProp" in ported["src/latin.cu"]
    editor.command("hipls.undo")
    assert files_in(project()) == original


def test_a_client_that_cannot_confirm_gets_the_safe_fixes(project):
    expected = ported_by_command_line(project(TREE))
    with Editor(
        project(), can=capabilities({"workspace.workspaceEdit.changeAnnotationSupport": None})
    ) as editor:
        assert "cannot confirm" in editor.command("hipls.portWorkspace", {"fixes": "all"})["message"]
    assert files_in(project()) == expected


def test_an_unreadable_file_is_named_and_the_rest_is_ported(editor, project):
    project({"a.cu": PLAIN, "wide.cu": PLAIN.encode("utf-16-le")})
    assert "Skipped 1 file" in editor.command("hipls.portWorkspace")["message"]
    assert any(
        "wide.cu: the file is UTF-16" in each["message"] for each in editor.params_of("window/logMessage")
    )
    assert "hipMalloc" in (project() / "a.cu").read_text()


def test_with_no_folder_there_is_no_workspace_to_port(tmp_path):
    with Editor() as editor:
        editor.open(tmp_path / "a.cu", NEEDS_PERSON)
        assert names(editor.request("hipls/summary")["files"]) == ["a.cu"]
        with pytest.raises(ResponseError, match="no folder is open"):
            editor.command("hipls.portWorkspace")


def test_the_index_shows_progress_and_the_problems_of_closed_files(project):
    files = {f"{number}.cu": PLAIN for number in range(100)} | {"z/hard.cu": NEEDS_PERSON}
    with Editor(project(files | {".gitignore": "out\n", "out/hard.cu": NEEDS_PERSON})) as editor:
        summary = editor.request("hipls/summary")
        assert len(summary["files"]) == 101 and summary["files"][0]["path"] == "z/hard.cu"
        assert summary["tally"]["blockers"] == 1
        assert (editor.status["tally"], editor.status["indexing"]) == (summary["tally"], False)
        (published,) = editor.published.values()
        assert codes(published["diagnostics"]) == ["dynamic-parallelism"]
        editor.wait_until(
            lambda: [each["value"]["kind"] for each in editor.params_of("$/progress")][-1:] == ["end"]
        )
        assert editor.params_of("$/progress")[0]["value"]["kind"] == "begin"


def test_the_index_follows_files_buffers_and_folders(editor, project, tmp_path):
    def blockers_after(change):
        editor.notify(*change)
        return editor.request("hipls/summary")["tally"]["blockers"]

    path = project({"a.cu": NEEDS_PERSON}) / "a.cu"
    on_disk = ("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 2}]})
    assert blockers_after(on_disk) == 1
    uri = editor.open(path, PLAIN)
    assert blockers_after(on_disk) == 0
    editor.close(uri)
    assert codes(editor.diagnostics(uri, bool)) == ["dynamic-parallelism"]
    path.unlink()
    assert blockers_after(on_disk) == 0 and editor.diagnostics(uri) == []

    other = [{"uri": write_tree(tmp_path / "other", {"b.cu": NEEDS_PERSON}).as_uri(), "name": "other"}]
    method = "workspace/didChangeWorkspaceFolders"
    assert blockers_after((method, {"event": {"added": other, "removed": []}})) == 1
    assert blockers_after((method, {"event": {"added": [], "removed": other}})) == 0


def test_next_finding_visits_what_needs_a_person_and_wraps(project):
    twice = NEEDS_PERSON + "__global__ void again() { child<<<1, 64>>>(); }\n"
    with Editor(project({"a.cu": twice, "b.cu": PLAIN, "c.cu": NEEDS_PERSON})) as editor:
        listed = editor.request("hipls/findings")
        assert names(listed) == ["a.cu", "a.cu", "c.cu"]
        assert len(editor.request("hipls/findings", {"all": True})) > 8
        editor.open(project() / "a.cu")
        assert editor.request("hipls/nextFinding") == listed[0]
        for index, finding in enumerate(listed):
            here = {"textDocument": {"uri": finding["uri"]}, "position": finding["range"]["start"]}
            assert editor.request("hipls/nextFinding", here) == listed[(index + 1) % 3]
            assert editor.request("hipls/nextFinding", {**here, "backward": True}) == listed[index - 1]


def test_the_report_covers_unsaved_text_and_stays_outside_the_workspace(project, tmp_path):
    original = files_in(project(TREE))
    with Editor(project(), env={"XDG_CACHE_HOME": str(tmp_path / "cache")}) as editor:
        editor.open(project() / "src/plain.cu", "cudaEvent_t not_yet_saved;\n")
        result = editor.command("hipls.report", {"show": True})
        assert editor.params_of("window/showDocument") == [{"uri": result["uri"], "external": True}]
    assert path_of(result["uri"]).is_relative_to(tmp_path / "cache")
    assert "not_yet_saved" in path_of(result["uri"]).read_text()
    assert files_in(project()) == original


def test_closed_files_follow_a_header_that_is_saved(editor, project):
    folder = project({"a.cu": '#include "own.h"\nvoid f() { cudaFree(0); }\n', "own.h": "\n"})
    header = editor.open(folder / "own.h")
    assert names(editor.request("hipls/findings", {"all": True}))
    before = editor.request("hipls/summary")["tally"]["automatic"]
    editor.set_text(header, "#define cudaFree(x) release(x)\n")
    editor.save(header)
    assert editor.request("hipls/summary")["tally"]["automatic"] < before
