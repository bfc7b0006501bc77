import pytest
from support.lsp_client import Editor, ResponseError, capabilities
from support.lsp_samples import PLAIN, codes


def target(editor):
    status = editor.request("hipls/status")
    return status["arch"], status["rocmVersion"]


def test_each_source_of_settings_overrides_the_one_before(project):
    folder = project({".hipls.json": '{"arch": "gfx908", "rocmVersion": "6.0"}'})
    with Editor(folder, arguments=["--rocm-version", "6.1"]) as editor:
        assert target(editor) == (["gfx908"], "6.1")
    options = {"arch": None, "rocmVersion": "6.3", "server": {"path": "x"}}
    with Editor(folder, options=options, arguments=["--rocm-version", "6.1"]) as editor:
        assert target(editor) == (["gfx908"], "6.3")
        editor.notify("workspace/didChangeConfiguration", {"settings": {"hipls": {"rocmVersion": "6.4"}}})
        assert editor.command("hipls.setTarget", {"arch": ["gfx942"]})["rocmVersion"] == "6.4"
        editor.command("hipls.setTarget", {"rocmVersion": "7.0"})
        assert target(editor) == (["gfx942"], "7.0")
        editor.command("hipls.setTarget", {"arch": None, "rocmVersion": None})
        assert target(editor) == (["gfx908"], "6.4")


def test_each_offered_target_can_be_chosen_and_no_other(editor):
    offered = editor.request("hipls/targets")
    assert {gpu["lanes"] for gpu in offered["gpus"]} == {32, 64}
    names = [gpu["name"] for gpu in offered["gpus"]]
    for version in offered["rocmVersions"]:
        editor.command("hipls.setTarget", {"arch": names, "rocmVersion": version})
        assert target(editor) == (names, version)
    with pytest.raises(ResponseError, match="not an AMD GPU"):
        editor.command("hipls.setTarget", {"arch": ["sm_80"]})
    assert target(editor)[0] == names


def test_settings_on_disk_take_effect_when_they_change(project):
    with Editor(project(), can=capabilities({"workspace.didChangeWatchedFiles": None})) as editor:
        uri = editor.open(project() / "a.cu", PLAIN)
        assert "cuda-api" in codes(editor.diagnostics(uri))
        project({".hipls.json": '{"skip": ["cuda-api"]}'})
        editor.diagnostics(uri, lambda found: "cuda-api" not in codes(found))


def test_faulty_settings_are_named_on_their_line_and_stop_a_whole_port(project):
    settings = project({".hipls.json": '{\n  "exemt": ["cudaFree"]\n}\n', "a.cu": PLAIN}) / ".hipls.json"
    with Editor(project()) as editor:
        uri = editor.open(project() / "a.cu", PLAIN)
        (problem,) = editor.diagnostics(settings.as_uri())
        assert problem["range"]["start"] == {"line": 1, "character": 2} and '"exempt"' in problem["message"]
        assert editor.fix_all(uri) == PLAIN
        for command in ("hipls.portFile", "hipls.portWorkspace"):
            with pytest.raises(ResponseError, match="exemt"):
                editor.command(command, {"uri": uri})
        assert sum("exemt" in each["message"] for each in editor.params_of("window/showMessage")) == 1

        settings.write_text('{"exempt": ["cudaFree"]}')
        editor.command("hipls.portFile", {"uri": uri})
        assert "hipMalloc" in editor.texts[uri] and "cudaFree" in editor.texts[uri]
        assert editor.diagnostics(settings.as_uri()) == []
