import pytest
from lsp.soak import soak
from support.cli import WITH_ROCM
from support.lsp_client import Editor


def test_each_of_many_mixed_requests_is_answered_once(tmp_path, monkeypatch):
    monkeypatch.delenv("HIPLS_CLANG")
    tally, _ = soak(tmp_path, 2000)
    assert tally["results"] + tally["refused"] + tally["cancelled"] == 2000
    assert min(tally["results"], tally["cancelled"], tally["settings"]) > 0


@pytest.mark.slow
def test_files_that_wait_for_their_turn_are_all_parsed(project, monkeypatch):
    monkeypatch.delenv("HIPLS_CLANG")
    with Editor(project(), arguments=WITH_ROCM) as editor:
        uris = [editor.open(project() / f"{n}.cu", "__device__ int f = absent;\n") for n in range(8)]
        asked = [editor.send_request("hipls/parse", {"textDocument": {"uri": uri}}) for uri in uris]
        assert [editor.result_of(each)["state"] for each in asked] == ["errors"] * 8
