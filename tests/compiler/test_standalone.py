"""What makes hipls liveable as the only server, on a machine with either toolkit or none."""

import pytest
from support.cli import write_tree
from support.compiler import compiling_editor
from support.lsp_client import capabilities, path_of

FILES = {
    ".git": "",
    "shapes.cuh": """#pragma once
#define TILE 16
struct Shape {
  int rows, columns;
  cudaStream_t stream;
  int size() const { return rows * columns; }
};
/// Fills a matrix with one value.
void fill(float *data, Shape shape, float value);
""",
    "shapes.cu": """#include "shapes.cuh"
void fill(float *data, Shape shape, float value) {}
void other(int fill) { fill++; }
""",
    "main.cu": """#include "shapes.cuh"
constexpr int SIDE = TILE * 2; constexpr auto ALL = ~0ull; enum : unsigned { MASK = ~0u };
__global__ void scale(float *data, float factor) { data[threadIdx.x] *= factor; }
void run(float *data, Shape shape) {
  auto status = cudaMemset(data, 0, 4); auto count = shape.size();
  cudaStreamSynchronize(shape.stream); fill(data, shape, SIDE);
  scale<<<1, TILE>>>(data, count);
  fill(data, shape, 2);
}
""",
}
MACHINES = {"rocm": {"rocm": True}, "neither": {"rocm": False}, "cuda": {"rocm": False, "cuda": True}}


@pytest.fixture(scope="module", params=["rocm", "neither", pytest.param("cuda", marks=pytest.mark.slow)])
def session(request, tmp_path_factory):
    folder = write_tree(tmp_path_factory.mktemp("project"), FILES)
    with compiling_editor(folder, **MACHINES[request.param]) as editor:
        editor.machine = request.param
        yield editor, editor.open(folder / "main.cu")


def places(locations):
    return sorted(
        (path_of(each["uri"]).name, each["range"]["start"]["line"], each["range"]["start"]["character"])
        for each in locations
    )


def ask_while_typing(session, method, typed):
    editor, uri = session
    editor.replace(uri, "  fill(data, shape, 2);", f"  {typed} ;")
    result = editor.request(f"textDocument/{method}", editor.at(uri, " ;"))
    editor.set_text(uri, FILES["main.cu"])
    return result


def test_hover_gives_declaration_comment_type_and_value(session):
    editor, uri = session
    text = editor.hover(uri, "fill(")
    assert (
        "void fill(float *data, Shape shape, float value)" in text and "Fills a matrix with one value" in text
    )
    assert "#define TILE 16" in editor.hover(uri, "TILE")
    assert "32" in editor.hover(uri, "SIDE);")
    assert str(2**64 - 1) in editor.hover(uri, "ALL =")
    assert "__global__ void scale(" in editor.hover(uri, "scale<<<")
    assert "int" in editor.hover(uri, "count);")
    assert "cudaStream_t stream" in editor.hover(uri, "stream)")


def test_types_come_from_real_headers_or_not_at_all(session):
    editor, uri = session
    text = editor.hover(uri, "status") or ""
    assert ("cudaError_t" in text) == (editor.machine != "neither") and "hip" not in text


def test_definition_declaration_and_references(session):
    editor, uri = session

    def ask(method, needle, **more):
        return places(editor.request(f"textDocument/{method}", {**editor.at(uri, needle), **more}))

    assert ask("definition", "fill(") == [("shapes.cu", 1, 5)]
    assert ask("declaration", "fill(") == [("shapes.cuh", 8, 5)]
    assert ask("definition", "size()") == [("shapes.cuh", 5, 6)]
    assert ask("definition", "TILE") == [("shapes.cuh", 1, 8)]
    assert ask("definition", '"shapes.cuh"') == [("shapes.cuh", 0, 0)]
    assert ask("definition", "scale<<<") == [("main.cu", 2, 16)]
    uses = [("main.cu", 5, 39), ("main.cu", 7, 2)]
    assert ask("references", "fill(", context={"includeDeclaration": False}) == uses
    everything = [*uses, ("shapes.cu", 1, 5), ("shapes.cuh", 8, 5)]
    assert ask("references", "fill(", context={"includeDeclaration": True}) == everything
    assert ask("references", "factor;", context={"includeDeclaration": True}) == [
        ("main.cu", 2, 41),
        ("main.cu", 2, 72),
    ]


def test_completion_offers_members_locals_and_cudas_names(session):
    def labels(typed):
        return [item["label"] for item in ask_while_typing(session, "completion", typed)["items"]]

    assert {"rows", "columns", "stream", "size"} <= set(labels("shape.")) and "run" not in labels("shape.")
    assert labels("coun")[0] == "count"
    assert "cudaMallocHost" in labels("cudaMall")
    assert not [label for label in labels("hip") + labels("__hipl") if label.startswith(("hipM", "__hipls"))]


def test_signature_help(session):
    own = ask_while_typing(session, "signatureHelp", "fill(data, ")
    assert own["activeParameter"] == 1 and own["signatures"][0]["parameters"][1]["label"] == "Shape shape"
    toolkit = ask_while_typing(session, "signatureHelp", "cudaMemset(data, (1 + 2), ")
    assert toolkit["activeParameter"] == 2
    assert "cudaError_t cudaMemset(" in toolkit["signatures"][0]["label"]
    assert len(toolkit["signatures"][0]["parameters"]) == 3


@pytest.mark.parametrize("nests", [True, False])
def test_document_symbols(nests, tmp_path):
    can = capabilities({"textDocument.documentSymbol.hierarchicalDocumentSymbolSupport": nests})
    with compiling_editor(tmp_path, rocm=False, can=can) as editor:
        uri = editor.open(tmp_path / "a.cu", f"namespace geo {{\n{FILES['shapes.cuh']}}}\n")
        symbols = editor.request("textDocument/documentSymbol", {"textDocument": {"uri": uri}})
    if nests:
        (namespace,) = symbols
        assert [each["name"] for each in namespace["children"]] == ["TILE", "Shape", "fill"]
        assert [each["name"] for each in namespace["children"][1]["children"]] == [
            "rows",
            "columns",
            "stream",
            "size",
        ]
    else:
        assert [each["name"] for each in symbols if each.get("containerName") == "geo"] == [
            "TILE",
            "Shape",
            "fill",
        ]


def test_companion_mode_offers_none_of_it(tmp_path):
    with compiling_editor(write_tree(tmp_path, FILES), rocm=False, options={"mode": "companion"}) as editor:
        uri = editor.open(tmp_path / "main.cu")
        assert not {"definitionProvider", "referencesProvider", "completionProvider", "signatureHelpProvider",
                    "documentSymbolProvider"} & set(editor.offered)  # fmt: skip
        assert editor.hover(uri, "fill(") is None and "hipMemset" in editor.hover(uri, "cudaMemset")


def test_navigation_falls_back_on_tokens_without_libclang(tmp_path):
    with compiling_editor(write_tree(tmp_path, FILES), env={"HIPLS_LIBCLANG": "/nonexistent"}) as editor:
        uri = editor.open(tmp_path / "main.cu")
        assert places(editor.request("textDocument/definition", editor.at(uri, "fill("))) == [
            ("shapes.cu", 1, 5)
        ]


def test_an_unsigned_enumerator_has_no_sign(session):
    editor, uri = session
    assert "Value: `4294967295`" in editor.hover(uri, "MASK")
