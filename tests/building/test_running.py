"""When a build runs at all, and what it leaves when it is stopped. No compiler runs here."""

import os
import select
import signal
import subprocess

import pytest
from building.driver import KERNEL, TARGET, build, findings, sources_of
from support.cli import run_hipls, write_tree
from support.paths import HIPLS

SOURCE = "#include <cuda_runtime.h>\n" + KERNEL
TELLTALE = {"k.cu": SOURCE, "Makefile": "X := $(shell touch ran.o)\nall:\n\ttrue\n"}


@pytest.mark.parametrize("command", [("check",), ("port", "--write", "--no-verify")])
def test_nothing_runs_without_the_flag(command, tmp_path):
    run_hipls(*command, *TARGET, "--", ".", cwd=write_tree(tmp_path, TELLTALE), status=(0, 1))
    assert not (tmp_path / "ran.o").exists()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("--diff", "--build", "out"), "--build needs --write"),
        (("--write", "--build", "."), "holds the project's sources"),
        (("--write", "--build", "k.cu"), "is a file"),
        (("--write", "--build", "out", "k.cu"), "a build needs one folder"),
        (("--write", "--build", "taken"), "hipls did not make it"),
        (("--write", "--build", "out", "--", "-C", "nowhere"), "no CMakeLists.txt or Makefile"),
    ],
)
def test_a_build_that_cannot_work_changes_nothing(words, complaint, tmp_path):
    before = sources_of(write_tree(tmp_path, {**TELLTALE, "taken/hipls-build/source/notes": "mine"}))
    assert complaint in run_hipls("port", *TARGET, *words, cwd=tmp_path, status=2).stderr.decode()
    assert sources_of(tmp_path) == before and not (tmp_path / "ran.o").exists()


def test_errors_of_make_itself(tmp_path):
    write_tree(tmp_path, {"k.cu": SOURCE, "src/Makefile": "all:\n\t@echo first\n\t@no-such-tool k.cu\n"})
    output = build(tmp_path, status=1)
    assert findings(output) == ["src/Makefile:3 error failed-build"] and "no-such-tool" in output
    write_tree(tmp_path, {"src/Makefile": "\n$(error no toolkit)\n"})
    assert findings(build(tmp_path, status=1)) == ["src/Makefile:2 error failed-build"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["interrupted", "killed"])
def test_one_undo_after_a_build_that_hangs(number, tmp_path):
    """The link fails first, so the port has been written in two rounds."""
    rules = (
        "all: app\n\techo $$$$ > ../started; exec sleep 600\n"
        "app: main.c\n\t$(CC) -Wl,--allow-shlib-undefined $< -o app.o\n"
    )
    main = "int hipblasCreate();\nint main() { return hipblasCreate(); }\n"
    folder = write_tree(
        tmp_path / "project", {"k.cu": SOURCE, "main.c": main, "Makefile": "X = nvcc\n" + rules}
    )
    before = sources_of(folder)
    os.mkfifo(tmp_path / "started")
    command = [HIPLS, "port", "--write", "--no-verify", *TARGET, "--build", "out"]
    with subprocess.Popen(
        command, cwd=folder, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as hipls:
        sleeper = int((tmp_path / "started").read_text())
        ended = os.pidfd_open(sleeper)
        hipls.send_signal(number)
    assert hipls.returncode == -number
    if number == signal.SIGKILL:
        os.kill(sleeper, signal.SIGKILL)
    assert select.select([ended], [], [], 60)[0]
    os.close(ended)
    run_hipls("undo", cwd=folder)
    assert sources_of(folder) == before
