import pytest
from support.cli import write_tree
from support.lsp_client import Editor


@pytest.fixture(autouse=True)
def without_libclang(monkeypatch, tmp_path):
    """These tests are of what needs no compiler, whose findings would arrive at any time."""
    monkeypatch.setenv("HIPLS_CLANG", str(tmp_path / "missing"))


@pytest.fixture
def project(tmp_path):
    """Writes files into a fresh project, and returns its folder."""
    folder = tmp_path / "project"
    (folder / ".git").mkdir(parents=True)
    return lambda files=None: write_tree(folder, files or {})


@pytest.fixture
def editor(project):
    with Editor(project()) as started:
        yield started
