"""Hovers, hints, the lens, and the requests that only read."""

import pytest
from support.cli import port, run_hipls
from support.lsp_client import Editor, ResponseError
from support.lsp_samples import NEEDS_PERSON, NEEDS_REVIEW, NEEDS_SUPPORT, PLAIN, codes, titled
from support.text import assert_has_in_order


def whole(uri):
    origin = {"line": 0, "character": 0}
    return {"textDocument": {"uri": uri}, "range": {"start": origin, "end": {**origin, "line": 10**6}}}


def test_a_hover_on_a_cuda_name_describes_its_twin(editor, project):
    uri = editor.open(project() / "a.cu", "#include <cublas_v2.h>\nauto f = cublasSgemm; // cudaFree\n")
    assert_has_in_order(
        editor.hover(uri, "Sgemm"),
        [
            "`cublasSgemm` is `hipblasSgemm`",
            "hipblasHandle_t",
            "hipBLAS",
            "<hipblas/hipblas.h>",
            "since ROCm",
        ],
    )
    assert editor.request("textDocument/hover", editor.at(uri, "Sgemm"))["range"] == editor.range(
        uri, "cublasSgemm"
    )
    assert "hipblas/hipblas.h" in editor.hover(uri, "cublas_v2")
    assert editor.hover(uri, "cudaFree") is None


@pytest.mark.parametrize("client", ["Visual Studio Code", "Eglot"])
def test_a_hover_does_not_repeat_the_diagnostic_above_it(project, client):
    with Editor(project(), name=client) as editor:
        uri = editor.open(project() / "a.cu", PLAIN)
        assert "cudaFree is hipFree in HIP" in [each["message"] for each in editor.diagnostics(uri)]
        assert editor.hover(uri, "cudaFree").startswith("```cpp\nhipError_t hipFree(")
        editor.notify("workspace/didChangeConfiguration", {"settings": {"hipls": {"renames": "off"}}})
        assert editor.hover(uri, "cudaFree").startswith("`cudaFree` is `hipFree` in HIP")


def test_a_file_need_not_be_open_to_be_asked_about(editor, project):
    path = project({"a.cu": PLAIN}) / "a.cu"
    document, place = {"uri": path.as_uri()}, {"line": 3, "character": 4}
    hover = editor.request("textDocument/hover", {"textDocument": document, "position": place})
    assert "hipMalloc" in hover["contents"]["value"]
    assert editor.request("textDocument/inlayHint", whole(path.as_uri()))
    params = {"textDocument": document, "range": {"start": place, "end": place}, "context": {}}
    action = editor.request("textDocument/codeAction", params)[0]
    editor.run(action)
    assert path.read_text() == PLAIN.replace("cudaMalloc", "hipMalloc", 1)
    with pytest.raises(ResponseError, match="has changed"):
        editor.run(action)


@pytest.mark.parametrize("command", ["hipls.portFile", "hipls.portWorkspace"])
def test_a_port_counts_what_is_left_as_the_status_does(editor, project, command):
    uri = editor.open(project({"a.cu": NEEDS_PERSON + NEEDS_REVIEW}) / "a.cu")
    result = editor.command(command, {"uri": uri})
    editor.request("hipls/summary")
    assert editor.request("hipls/status")["text"] == "1 to review, 1 by hand"
    assert "Left: 1 to review, 1 by hand." in result["message"] and result["left"] == 2


def test_a_hover_on_a_hip_name_gives_the_way_back(editor, project):
    uri = editor.open(project() / "a.hip", "#include <hip/hip_runtime.h>\nauto f = hipFree;\n", "hip")
    assert "`hipFree` is `cudaFree`" in editor.hover(uri, "hipFree")
    assert "cuda_runtime.h" in editor.hover(uri, "hip_runtime")


def test_a_projects_own_table_shows_in_hovers_and_stays_text(project):
    files = {
        ".hipls.json": '{"mappings": ["own.tsv"]}',
        "own.tsv": "cuda\thip\tnote\ncudaOwn\t\t<b>*Not*</b> here.\n",
    }
    with Editor(project(files)) as editor:
        text = editor.hover(editor.open(project() / "a.cu", "auto f = cudaOwn;\n"), "cudaOwn")
        assert_has_in_order(text, ["has no equivalent", r"\<b\>\*Not\*\</b\> here."])


def test_hints_name_the_twin_within_the_range_asked_for(editor, project):
    uri = editor.open(project() / "a.cu", PLAIN)
    labels = [hint["label"] for hint in editor.request("textDocument/inlayHint", whole(uri))]
    assert labels == ["hip/hip_runtime.h", "hipMalloc", "hipMalloc", "hipDeviceSynchronize", "hipFree"]
    (hint,) = editor.request(
        "textDocument/inlayHint", {**whole(uri), "range": editor.range(uri, "cudaFree(a)")}
    )
    assert hint["position"] == editor.range(uri, "cudaFree")["end"]


def test_the_lens_gives_the_tally_and_ports_the_file(editor, project):
    path = project({"a.cu": PLAIN + NEEDS_PERSON.split("\n", 1)[1]}) / "a.cu"
    uri = editor.open(path)
    (lens,) = editor.request("textDocument/codeLens", whole(uri))
    assert lens["command"]["title"] == "Port to HIP: 5 automatic, 1 by hand"
    editor.run(lens["command"])
    assert editor.texts[uri] == port(path)


def test_hints_and_the_lens_can_be_switched_off(project):
    with Editor(project(), options={"inlayHints": False, "codeLens": False}) as editor:
        uri = editor.open(project() / "a.cu", PLAIN)
        assert editor.request("textDocument/inlayHint", whole(uri)) == []
        assert editor.request("textDocument/codeLens", whole(uri)) == []


def test_build_files_have_diagnostics_hovers_and_fixes(editor, project):
    files = {
        "CMakeLists.txt": "project(a CUDA)\ntarget_link_libraries(a CUDA::cublas)\n",
        "Makefile": "CC = nvcc\n",
    }
    for name, needle, equivalent in [
        ("CMakeLists.txt", "CUDA::cublas", "hipblas"),
        ("Makefile", "nvcc", "hipcc"),
    ]:
        uri = editor.open(project(files) / name, language="other")
        assert all(code.startswith("build-") for code in codes(editor.diagnostics(uri, bool)))
        assert equivalent in editor.hover(uri, needle)
        editor.run(titled(editor.actions(uri, needle), "Silence"))
        assert "# hipls-ignore" in editor.texts[uri]
        editor.set_text(uri, files[name])
        assert editor.fix_all(uri) == port(project() / name) != files[name]


def test_the_preview_is_the_port_and_changes_nothing(editor, project):
    path = project({"a.cu": NEEDS_SUPPORT}) / "a.cu"
    closed = editor.request("hipls/preview", whole(path.as_uri()))
    assert (closed["text"], closed["version"]) == (port(path), None)
    uri = editor.open(path, PLAIN)
    opened = editor.request("hipls/preview", whole(uri))
    assert (opened["text"], opened["version"]) == (
        PLAIN.replace("cuda_", "hip/hip_").replace("cuda", "hip"),
        1,
    )
    assert editor.texts[uri] == PLAIN


def test_explain_gives_the_page_of_the_gravest_finding_on_the_line(editor, project):
    uri = editor.open(project() / "a.cu", NEEDS_PERSON)
    page = editor.request("hipls/explain", editor.at(uri, "parent"))
    assert page == editor.request("hipls/explain", {"code": "dynamic-parallelism"})
    summaries = {rule["code"]: rule["summary"] for rule in editor.request("hipls/rules")}
    assert summaries["dynamic-parallelism"] in page["markdown"]
    assert list(summaries) == [line.split()[0] for line in run_hipls("explain").stdout.decode().splitlines()]
    assert editor.request("hipls/explain", editor.at(uri, "child")) is None
    with pytest.raises(ResponseError, match='did you mean "wave-size"'):
        editor.request("hipls/explain", {"code": "wave-sise"})


def test_lookup_goes_both_ways_and_suggests(editor):
    assert "hipMalloc" in editor.request("hipls/lookup", {"name": "cudaMalloc"})["text"]
    assert (
        "is cudaMalloc"
        in editor.request("hipls/lookup", {"name": "hipMalloc", "format": "plaintext"})["text"]
    )
    assert (
        editor.request("hipls/lookup", {"name": "__global__"})["text"] == "`__global__` is the same in HIP."
    )
    miss = editor.request("hipls/lookup", {"name": "cudaMaloc"})
    assert not miss["found"] and miss["suggestions"][0] == "cudaMalloc"
