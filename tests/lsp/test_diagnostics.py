import pytest
from support.cli import check
from support.lsp_client import Editor, capabilities
from support.lsp_samples import NEEDS_PERSON, NO_GPU, PLAIN, codes

PULL_ONLY = capabilities({"textDocument.publishDiagnostics": None, "textDocument.diagnostic": {}})
USES_HEADER = '#include <hip/hip_runtime.h>\n#include "own.h"\nvoid f() { cudaFree(0); }\n'


def test_diagnostics_are_the_findings_of_the_command_line(editor, project):
    path = project({"a.cu": PLAIN + NEEDS_PERSON}) / "a.cu"
    diagnostics = editor.diagnostics(editor.open(path))
    assert [(each["range"]["start"]["line"] + 1, each["message"]) for each in diagnostics] == [
        (each["line"], each["message"]) for each in check(path)
    ]
    assert {each["source"] for each in diagnostics} == {"hipls"}
    assert {1, 3} <= {each["severity"] for each in diagnostics}


def test_they_follow_edits_and_go_when_the_file_is_closed(editor, project):
    uri = editor.open(project() / "a.cu", PLAIN)
    before = len(editor.diagnostics(uri))
    editor.replace(uri, "cudaFree", "free")
    assert len(editor.diagnostics(uri)) == before - 1
    editor.close(uri)
    assert editor.diagnostics(uri) == []


@pytest.mark.parametrize("is_declared", [True, False])
def test_tags_and_related_places_go_to_clients_that_declare_them(project, is_declared):
    text = """#include <cuda_runtime.h>
void stop(cudaStream_t) { cudaThreadSynchronize(); }
void take(cudaStream_t) {}
void take(CUevent) {}
void take(cudaEvent_t) {}
void tell(cudaError_t) {}
void tell(CUresult) {}
"""
    can = capabilities({} if is_declared else {"textDocument.publishDiagnostics": {"versionSupport": True}})
    with Editor(project(), can=can) as editor:
        diagnostics = editor.diagnostics(editor.open(project() / "a.cu", text))
    assert any(each.get("tags") == [2] for each in diagnostics) == is_declared
    assert any("relatedInformation" in each for each in diagnostics) == is_declared


def test_thousands_of_renames_do_not_bury_a_real_problem(editor, project):
    uri = editor.open(project() / "a.cu", "void f() {\n" + "cudaFree(0);\n" * 12000 + "}\n" + NEEDS_PERSON)
    diagnostics = editor.diagnostics(uri)
    assert len(diagnostics) == 10001
    assert "more findings are not shown" in diagnostics[-1]["message"]
    assert "dynamic-parallelism" in codes(diagnostics[:-1])


def test_renames_can_be_hints_or_off_and_are_still_ported(project):
    with Editor(project(), settings={"renames": "hint"}) as editor:
        uri = editor.open(project() / "a.cu", PLAIN)
        editor.diagnostics(uri, lambda found: {each["severity"] for each in found} == {4})
        editor.settings = {"renames": "off"}
        editor.notify("workspace/didChangeConfiguration", {"settings": None})
        editor.diagnostics(uri, lambda found: not {"cuda-api", "cuda-include"} & set(codes(found)))
        assert "cuda" not in editor.fix_all(uri)


def test_an_unsaved_header_counts_for_the_files_that_include_it(editor, project):
    folder = project({"a.cu": USES_HEADER, "own.h": "\n"})
    source, header = editor.open(folder / "a.cu"), editor.open(folder / "own.h")
    assert "cuda-api" in codes(editor.diagnostics(source))
    editor.set_text(header, "void cudaFree(int own_kind);\n#define cudaFree(x) release(x)\n")
    editor.diagnostics(source, lambda found: "cuda-api" not in codes(found))
    editor.wait_until(lambda: editor.params_of("workspace/inlayHint/refresh"))
    editor.close(header)
    editor.diagnostics(source, lambda found: "cuda-api" in codes(found))


@pytest.mark.parametrize("is_reported", [True, False])
def test_a_header_that_appears_on_disk_is_noticed(editor, project, is_reported):
    source = editor.open(project({"a.cu": USES_HEADER}) / "a.cu")
    assert editor.request("hipls/summary")["tally"]["automatic"] == 1
    header = project({"own.h": "#define cudaFree(x) release(x)\n"}) / "own.h"
    if is_reported:
        editor.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": header.as_uri(), "type": 1}]})
    editor.diagnostics(source, lambda found: "cuda-api" not in codes(found))


def test_a_client_that_only_pulls_is_pushed_nothing(project):
    with Editor(project({"closed.cu": NEEDS_PERSON, "clean.cu": PLAIN}), can=PULL_ONLY) as editor:
        assert editor.offered["diagnosticProvider"]["workspaceDiagnostics"]
        document = {"textDocument": {"uri": editor.open(project() / "a.cu", PLAIN)}}
        report = editor.request("textDocument/diagnostic", document)
        assert "cuda-api" in codes(report["items"])
        again = {**document, "previousResultId": report["resultId"]}
        assert editor.request("textDocument/diagnostic", again)["kind"] == "unchanged"
        editor.replace(document["textDocument"]["uri"], "cudaFree", "free")
        assert editor.request("textDocument/diagnostic", again)["kind"] == "full"

        (closed,) = editor.request("workspace/diagnostic", {"previousResultIds": []})["items"]
        assert codes(closed["items"]) == ["dynamic-parallelism"]
        known = {"previousResultIds": [{"uri": closed["uri"], "value": closed["resultId"]}]}
        assert editor.request("workspace/diagnostic", known)["items"][0]["kind"] == "unchanged"
        (project() / "closed.cu").unlink()
        editor.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": closed["uri"], "type": 3}]})
        assert editor.request("workspace/diagnostic", known)["items"][0]["items"] == []
        assert not editor.published


def test_a_client_that_can_do_both_is_not_asked_to_pull(project):
    with Editor(project(), can=capabilities({"textDocument.diagnostic": {}})) as editor:
        assert "diagnosticProvider" not in editor.offered
        assert editor.diagnostics(editor.open(project() / "a.cu", PLAIN))


def test_it_is_silent_in_a_project_with_no_cuda(project):
    files = {f"{number}.cpp": NO_GPU for number in range(80)} | {"Makefile": "all:\n\tcc -o a a.c\n"}
    with Editor(project(files | {"wide.h": NO_GPU.encode("utf-16-le")})) as editor:
        uri = editor.open(project() / "0.cpp", language="cpp")
        assert editor.request("hipls/summary")["files"] == []
        assert editor.diagnostics(uri) == editor.actions(uri, "min") == []
        assert editor.request("textDocument/codeLens", {"textDocument": {"uri": uri}}) == []
        assert list(editor.published) == [uri]
        assert not editor.status["active"]
        assert not [each for each in editor.received if each.get("method", "").startswith(("window", "$"))]

        editor.set_text(uri, PLAIN)
        editor.wait_until(lambda: editor.status["active"])
        (refusal,) = editor.diagnostics((project() / "wide.h").as_uri())
        assert "UTF-16" in refusal["message"]
