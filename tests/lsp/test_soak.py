from lsp.soak import soak


def test_each_of_many_mixed_requests_is_answered_once(tmp_path, monkeypatch):
    monkeypatch.delenv("HIPLS_CLANG")
    tally, _ = soak(tmp_path, 2000)
    assert tally["results"] + tally["refused"] + tally["cancelled"] == 2000
    assert min(tally["results"], tally["cancelled"], tally["settings"]) > 0
