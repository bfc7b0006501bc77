import shutil
import tempfile
from pathlib import Path

import pytest
from editors.drivers.emacs import Emacs
from editors.drivers.neovim import Neovim, OldestNeovim
from editors.drivers.vscode import VSCode
from support.traffic import client_statements, faults, note_recordings

DRIVERS = {driver.name: driver for driver in (Neovim, OldestNeovim, Emacs, VSCode)}


def pytest_generate_tests(metafunc):
    """A test runs in the editors that its module lists as EDITORS, or else in all."""
    if "editor" in metafunc.fixturenames:
        names = getattr(metafunc.module, "EDITORS", DRIVERS)
        runs = [pytest.param(name, marks=[pytest.mark.slow, pytest.mark.xdist_group(name)]) for name in names]
        metafunc.parametrize("editor", runs, indirect=True)


@pytest.fixture(scope="session")
def running_editors(every_message_fits_the_protocol):
    """Each editor starts once, at its first test. Its traffic is checked after it has ended."""
    editors = {}
    yield editors
    for editor in editors.values():
        editor.close()
    statements = []
    for editor in editors.values():
        note_recordings(editor.traffic)
        statements += client_statements(editor.traffic)
        shutil.rmtree(editor.folder, ignore_errors=True)
    found = faults(statements) if statements else {}
    assert not found, "\n\n".join(f"{statement[:300]}\n{fault}" for statement, fault in found.items())


@pytest.fixture
def editor(request, running_editors):
    if request.param not in running_editors:
        # pytest's own folders are too long a path for a socket.
        folder = Path(tempfile.mkdtemp(prefix="hipls-")).resolve()
        running_editors[request.param] = started = DRIVERS[request.param](folder)
        try:
            started.start()
        finally:
            print(*(log.read_text() for log in folder.glob("log")))  # pytest shows it after a failure
        started.is_running = True
    assert running_editors[request.param].is_running, "the editor did not start; see its first test"
    return running_editors[request.param]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    """A failure comes with a picture of the editor."""
    report = (yield).get_result()
    editor = item.funcargs.get("editor")
    if editor and report.failed and call.when == "call":
        picture = Path(tempfile.mkdtemp(prefix="hipls-failure-")) / f"{editor.name}.png"
        editor.capture(picture)
        report.sections.append(("The editor's screen", str(picture)))
