"""`hipls daemon` and `hipls --shared`, each test with a runtime folder of its own."""

import fcntl
import os
import shutil
import stat
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.cli import run_hipls
from support.compiler import resident_bytes
from support.lsp_client import TIMEOUT, Editor, Peer, capabilities, frame, read_message
from support.lsp_samples import PLAIN, codes
from support.paths import HIPLS


@pytest.fixture
def env():
    with tempfile.TemporaryDirectory() as folder:  # short, as the path of a socket must be
        variables = {"XDG_RUNTIME_DIR": folder}
        yield variables
        run_hipls("daemon", "--stop", env=variables, status=(0, 2))


def sockets(env):
    return list(Path(env["XDG_RUNTIME_DIR"]).glob("hipls/*.sock"))


@contextmanager
def daemon(env, *flags, program=HIPLS):
    with subprocess.Popen(
        [program, "daemon", *flags], env=os.environ | env, stderr=subprocess.PIPE
    ) as process:
        try:
            assert b"listening on" in process.stderr.readline()
            yield process
        finally:
            process.terminate()


def test_editors_share_a_process_and_nothing_else(env, project):
    folder = project({"a.cu": '#include "own.h"\n/*é*/ cudaStream_t s;\n', "own.h": ""})
    narrow = capabilities({"general.positionEncodings": ["utf-8"]})
    with daemon(env) as process:
        with (
            Editor(folder, arguments=["--shared", "--arch", "gfx942"], env=env) as first,
            Editor(
                folder, arguments=["--shared"], env=env, can=narrow, options={"renames": "hint"}
            ) as second,
        ):
            first.open(folder / "own.h", "#define cudaStream_t int\n")
            uri = first.open(folder / "a.cu")
            second.open(folder / "a.cu")
            assert "cuda-api" not in codes(first.diagnostics(uri))
            (rename,) = [each for each in second.diagnostics(uri) if each["code"] == "cuda-api"]
            assert (rename["severity"], rename["range"]["start"]["character"]) == (4, 7)
            assert (
                first.request("hipls/status")["arch"] == ["gfx942"] != second.request("hipls/status")["arch"]
            )
        with Peer(["--shared"], env=env) as third:
            assert third.request("hipls/join")["processId"] == process.pid
        run_hipls("daemon", "--stop", env=env)
        assert process.wait(TIMEOUT) == 0


def test_shared_starts_a_daemon_that_outlives_it_and_only_its_owner_can_reach(env, project):
    with Editor(project(), arguments=["--shared"], env=env) as editor:
        assert "cuda" not in editor.fix_all(editor.open(project() / "a.cu", PLAIN))
    (path,) = sockets(env)
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700
    assert b"running already" in run_hipls("daemon", env=env, status=2).stderr
    run_hipls("daemon", "--stop", env=env)
    assert not sockets(env)


def test_it_exits_when_idle(env):
    with daemon(env, "--idle", "1") as process:
        assert process.wait(TIMEOUT) == 0
    assert not sockets(env)


def test_an_editor_learns_of_a_dead_daemon_and_the_next_replaces_its_socket(env, project):
    with daemon(env) as process, Peer(["--shared"], env=env) as peer:
        peer.request("initialize", {"capabilities": {}})
        process.kill()
        assert peer.wait_for_exit() == 1
    assert sockets(env)
    with Editor(project(), arguments=["--shared"], env=env) as editor:
        assert editor.request("hipls/rules")
    run_hipls("daemon", "--stop", env=env)


def test_another_build_has_a_daemon_of_its_own(env, tmp_path):
    with daemon(env, program=shutil.copy(HIPLS, tmp_path)) as other, Peer(["--shared"], env=env) as peer:
        assert peer.request("hipls/join")["processId"] != other.pid
        assert len(sockets(env)) == 2


def test_a_folder_that_others_can_enter_is_not_used(env, project):
    folder = Path(env["XDG_RUNTIME_DIR"]) / "hipls"
    folder.mkdir()
    folder.chmod(0o777)
    assert b"nobody else can enter" in run_hipls("daemon", env=env, status=2).stderr
    with Editor(project(), arguments=["--shared"], env=env) as editor:
        assert editor.request("hipls/rules")
    assert not sockets(env)


def test_shared_leaves_no_zombie_and_gives_the_daemon_no_descriptor_of_the_editors(env):
    with daemon(env):
        (path,) = sockets(env)
    reading, low = os.pipe()
    writing = fcntl.fcntl(low, fcntl.F_DUPFD_CLOEXEC, 200)  # past a gap, where libuv stops looking
    os.close(low)
    pipe = subprocess.PIPE
    with open(f"{path}.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # so the first daemon gives up
        relay = subprocess.Popen(
            [HIPLS, "--shared"], stdin=pipe, stdout=pipe, env=os.environ | env, pass_fds=[writing]
        )
        time.sleep(0.3)
    os.close(writing)
    with relay, open(reading, "rb", buffering=0) as inherited:
        relay.stdin.write(frame({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}))
        relay.stdin.flush()
        assert read_message(relay.stdout)["result"]
        children = Path(f"/proc/{relay.pid}/task/{relay.pid}/children").read_text().split()
        assert all(resident_bytes(child) or not Path(f"/proc/{child}").exists() for child in children)
        relay.stdin.close()
        relay.wait(TIMEOUT)
        os.set_blocking(reading, False)
        assert inherited.read() == b"" and sockets(env)
