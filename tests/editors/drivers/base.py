"""What the drivers of the three editors share. Lines and columns count from 1, in characters."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from support.cli import check, write_tree
from support.paths import BUILD, ROCM_PATH, ROOT
from support.traffic import write_recorder

PATIENCE = float(os.environ.get("HIPLS_EDITOR_PATIENCE", 180))
SAMPLE = ROOT / "tests/editors/sample"
REDUCE = "src/reduce.cu"
AWKWARD_NAME = "my 100%25 #1 é漢"


def wait_for(probe, accept=bool):
    """The first result of `probe` that `accept` takes."""
    deadline, pause = time.monotonic() + PATIENCE, 0.03
    while not accept(result := probe()):
        assert time.monotonic() < deadline, f"gave up waiting; the last result was {result!r}"
        time.sleep(pause)
        pause = min(pause * 1.4, 0.5)
    return result


def wait_for_text(probe, *parts):
    return wait_for(probe, lambda text: all(part in (text or "") for part in parts))


def wait_for_equal(probe, expected):
    wait_for(probe, lambda result: result == expected)


class Editor(ExitStack):
    """A real editor with an empty home, the client installed in it, and one project."""

    name = ""
    is_in_manual = True
    is_running = False

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.home, self.traffic, self.programs = folder / "home", folder / "traffic", folder / "bin"
        self.project = folder / AWKWARD_NAME / "sample"
        for path in (self.home, self.traffic, self.programs, self.project / ".git"):
            path.mkdir(parents=True)
        self.environment = {
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "PATH": f"{self.programs}:/usr/bin:/bin",
            "TMPDIR": str(folder),
        }
        self.lay_out_project()
        browser = self.programs / "xdg-open"
        browser.write_text('#!/bin/sh\ncp "${1#file://}" "$HOME/opened"\n')
        browser.chmod(0o755)

    def run_tool(self, *command):
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def spawn(self, *command, **options):
        """Starts a program that ends, with its children, when the editor is closed."""
        with open(self.folder / "log", "ab") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **options}
            process = subprocess.Popen(command, env=self.environment, start_new_session=True, **options)

        def end():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

        self.callback(end)
        return process

    def start_display(self, size):
        command = ("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", f"{size}x24")
        server = self.spawn(*command, stdout=subprocess.PIPE)
        self.callback(server.wait)
        self.callback(server.terminate)
        self.environment["DISPLAY"] = ":" + server.stdout.readline().decode().strip()

    def publish_repository(self):
        """The URL of a git repository that holds the working tree."""
        repository = self.folder / "origin/hipls"
        unwanted = shutil.ignore_patterns(".*", "build", "build-*", "node_modules", "__pycache__")
        shutil.copytree(ROOT, repository, ignore=unwanted, symlinks=True)
        git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for arguments in (("init",), ("add", "."), ("commit", "-m", "Publish")):
            self.run_tool(*git, *arguments)
        return repository.as_uri()

    def install_server(self):
        for program in BUILD.glob("hipls*"):
            if program.is_file() and os.access(program, os.X_OK):
                shutil.copy(program, self.programs)
        self.record_traffic(self.programs / "hipls")

    def record_traffic(self, program):
        """Puts a script in the server's place that keeps a copy of both directions."""
        self.server = program
        write_recorder(program, self.traffic, program.rename(program.with_name("hipls-real")))

    def server_ids(self):
        """The processes that this editor started as servers, and that still run."""
        ids = set()
        for log in self.traffic.glob("*.client"):
            with suppress(OSError):
                if os.readlink(f"/proc/{log.stem}/exe") == str(self.server.with_name("hipls-real")):
                    ids.add(int(log.stem))
        return ids

    @contextmanager
    def answers_held_back(self):
        """Pauses the recorder that passes the server's output on. Yields the record of its input."""
        (server,) = wait_for(self.server_ids, lambda ids: len(ids) == 1)
        children = Path(f"/proc/{server}/task/{server}/children").read_text().split()
        (recorder,) = [
            int(each) for each in children if ".server" in Path(f"/proc/{each}/cmdline").read_text()
        ]
        os.kill(recorder, signal.SIGSTOP)
        try:
            yield self.traffic / f"{server}.client"
        finally:
            os.kill(recorder, signal.SIGCONT)

    def lay_out_project(self, files=None, settings=None, sample=True):
        for path in self.project.iterdir():
            if path.name != ".git":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        if sample:
            shutil.copytree(SAMPLE, self.project, dirs_exist_ok=True)
        # A HIP parse costs seconds, so only the test of the preview has one.
        settings = {"rocmPath": str(ROCM_PATH), "preview": False, **(settings or {})}
        write_tree(self.project, {".hipls.json": json.dumps(settings), **(files or {})})

    def begin(self, name, **layout):
        """Starts afresh, with a new server and the file `name` open."""
        self.close_all()
        self.lay_out_project(**layout)
        self.forget_project()
        self.open(name)

    def forget_project(self):
        """Makes sure that the next file meets a new server. `close_all` may have seen to that."""

    def place(self, text, line=None):
        """The line and column where `text` first stands."""
        for number, content in enumerate(self.text().split("\n"), 1):
            if text in content and line in (None, number):
                return number, content.index(text) + 1
        raise AssertionError(f"{text} is not in the buffer")

    def report(self):
        """The page that was handed to the desktop's browser."""
        opened = self.home / "opened"
        return opened.read_text(errors="replace") if opened.exists() else ""

    def blocker(self):
        """The sample's one error that has no fix, as the command line reports it."""
        errors = [each for each in check(self.project / REDUCE) if each["severity"] == "error"]
        (finding,) = [each for each in errors if each["fix"] is None]
        return finding

    def wait_for_diagnostic(self, text):
        """The (line, column) of each diagnostic whose message has `text`."""
        return wait_for(
            lambda: sorted((line, column) for line, column, words in self.diagnostics() if text in words)
        )

    def screenshot(self, name):
        """HIPLS_SCREENSHOTS=docs/images renews the manual's pictures."""
        kept_in = self.is_in_manual and os.environ.get("HIPLS_SCREENSHOTS")
        path = ROOT / (kept_in or self.folder) / f"{self.name}-{name}.png"
        path.unlink(missing_ok=True)
        if kept_in:
            time.sleep(2)  # for animations; no check depends on it
        self.capture(path)
        assert path.read_bytes().startswith(b"\x89PNG")

    def capture(self, path):
        self.run_tool("scrot", "--silent", path)
