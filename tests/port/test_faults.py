"""Kills --write at seeded points, and fills the disk under it."""

import contextlib
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cli.trees import CUDA, JOURNAL, NEEDS_SUPPORT, snapshot
from support.cli import run_hipls, write_tree
from support.paths import HIPLS, ROOT

FILES = {
    "Makefile": "app: part0/0.cu\n\tnvcc -o app part0/0.cu\n",
    "part0/0.cu.prehip": "from an older port",
    **{
        f"part{n % 3}/{n}.{'cu' if n % 4 < 3 else 'h'}": (CUDA, NEEDS_SUPPORT)[n % 2] + "//\n" * 200 * n
        for n in range(24)
    },
}
# Thousands of short processes are slow under sanitizers, which get one way of the four.
WAYS = [
    "--rename",
    *(pytest.param(way, marks=pytest.mark.slow) for way in ("", "--rename --no-backup", "--style header")),
]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """The environment that preloads faults.c."""
    library = tmp_path_factory.mktemp("faults") / "faults.so"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("faults.c")], check=True
    )
    return {
        "LD_PRELOAD": str(library),
        "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
    }


def count_calls(done):
    return int(done.stderr.rsplit(b"calls: ", 1)[1])


class Trial:
    """A tree, and what a whole run makes of it."""

    def __init__(self, folder, way, env=None):
        self.tree = write_tree(folder, FILES)
        self.flags = ["port", "--write", "--jobs", "1", *way.split(), "."]
        self.original = snapshot(self.tree)
        self.whole_run = self.port(env)
        self.ported = snapshot(self.tree, without=[JOURNAL])
        self.whole_undo = run_hipls("undo", cwd=self.tree, env=env)

    def port(self, env=None, status=0):
        return run_hipls(*self.flags, cwd=self.tree, env=env, status=status)

    def assert_whole(self):
        """Each file is there under one of its names, as it was or as it is to be."""
        now = snapshot(self.tree, without=[JOURNAL])
        for name, entry in self.original.items():
            new_name = name if name in self.ported else name.replace(".cu", ".hip")
            (found,) = {name, new_name} & now.keys()
            assert now[found] in (entry, self.ported[new_name]), found
        for name in now.keys() - self.original.keys():
            if not name.endswith(".hip") and not os.path.basename(name).startswith(".hipls-"):
                assert now[name] == self.ported[name], name

    def assert_undoes(self, env=None):
        has_record = (self.tree / JOURNAL).exists()
        run_hipls("undo", cwd=self.tree, env=env, status=0 if has_record else 2)
        assert snapshot(self.tree) == self.original


@pytest.mark.parametrize("way", WAYS)
def test_a_kill_at_any_point_loses_nothing(way, faulty, tmp_path):
    """50 points for each of the four ways. Every other time, the first undo is killed too."""
    trial = Trial(tmp_path, way, faulty)
    dice = random.Random(way)
    half_done = 0
    for index, point in enumerate(dice.sample(range(1, count_calls(trial.whole_run) + 1), 50)):
        trial.port({**faulty, "KILL_AT": str(point)}, status=-signal.SIGKILL)
        trial.assert_whole()
        now = snapshot(tmp_path)
        half_done += 0 < sum(now.get(name) != entry for name, entry in trial.original.items()) < 24
        if index % 2:
            env = {**faulty, "KILL_AT": str(dice.randint(1, count_calls(trial.whole_undo)))}
            run_hipls("undo", cwd=tmp_path, env=env, status=(0, 2, -signal.SIGKILL))
            trial.assert_whole()
        trial.assert_undoes()
    assert half_done >= 5


@pytest.mark.slow
def test_a_killed_run_can_be_run_again(faulty, tmp_path):
    trial = Trial(tmp_path, "", faulty)
    for point in range(1, count_calls(trial.whole_run), 9):
        trial.port({**faulty, "KILL_AT": str(point)}, status=-signal.SIGKILL)
        trial.port()
        assert snapshot(tmp_path, without=[JOURNAL]) == trial.ported
        while (tmp_path / JOURNAL).exists():
            run_hipls("undo", cwd=tmp_path)
        assert snapshot(tmp_path) == trial.original


@pytest.mark.parametrize("way", ["", "--rename --no-backup"])
def test_a_disk_that_fills_at_any_point_leaves_all_or_nothing(way, faulty, tmp_path):
    trial = Trial(tmp_path, way, faulty)
    refusals = 0
    for point in [*range(1, 8), *range(8, count_calls(trial.whole_run), 11)]:
        done = trial.port({**faulty, "FULL_AT": str(point)}, status=(0, 2))
        if done.returncode:
            refusals += 1
            assert b"no space left on device" in done.stderr and b"no file was changed" in done.stderr
            assert snapshot(tmp_path) == trial.original
        else:
            assert snapshot(tmp_path, without=[JOURNAL]) == trial.ported
            trial.assert_undoes()
    assert refusals >= 10


def test_undo_with_backups_needs_no_room(faulty, tmp_path):
    trial = Trial(tmp_path, "--rename")
    (tmp_path / "part0/0.cu.prehip").unlink()
    del trial.original["part0/0.cu.prehip"]
    trial.port()
    trial.assert_undoes({**faulty, "FULL_AT": "1"})


def test_a_limit_on_file_size_is_a_full_disk_too(tmp_path):
    trial = Trial(tmp_path, "")
    done = subprocess.run(
        [HIPLS, *trial.flags],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert done.returncode == 2 and b"no file was changed" in done.stderr
    assert snapshot(tmp_path) == trial.original


@pytest.mark.slow
def test_a_kill_leaves_no_part_of_a_file_in_another_tree(faulty, tmp_path):
    tree, out = write_tree(tmp_path / "tree", FILES), tmp_path / "out"
    command = ["port", "--jobs", "1", "--out", out, tree]
    run_hipls(*command)  # so that every later run finds the folder remembered
    shutil.rmtree(out)
    calls = count_calls(run_hipls(*command, env=faulty))
    whole = snapshot(out, without=[JOURNAL])
    for point in range(1, calls, 7):
        shutil.rmtree(out, ignore_errors=True)
        run_hipls(*command, env={**faulty, "KILL_AT": str(point)}, status=-signal.SIGKILL)
        assert all(".hipls-" in name or entry == whole[name] for name, entry in snapshot(out).items())
        run_hipls(*command)
        assert snapshot(out, without=[JOURNAL]) == whole


def fill_a_real_disk(disk):
    """Runs in a mount namespace of its own, on ever more room."""
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk], check=True)
    trial = Trial(disk / "tree", "--rename")
    statuses = set()
    for pages in range(0, 200, 8):
        with contextlib.suppress(OSError):
            (disk / "ballast").write_bytes(b"x" * (2 << 20))
        os.truncate(disk / "ballast", (disk / "ballast").stat().st_size - pages * 4096)
        statuses.add(trial.port(status=(0, 2)).returncode)
        trial.assert_whole()
        trial.assert_undoes()
    assert statuses == {0, 2}


MAY_MOUNT = (
    subprocess.run("unshare -rm mount -t tmpfs tmpfs /mnt", shell=True, capture_output=True).returncode == 0
)

# Most containers forbid mounts. There, the tests above stand for this one.
if MAY_MOUNT:

    @pytest.mark.slow
    def test_a_real_disk_that_is_full_loses_nothing(tmp_path):
        env = {**os.environ, "PYTHONPATH": str(ROOT / "tests")}
        subprocess.run(["unshare", "-rm", sys.executable, __file__, tmp_path], env=env, check=True)


if __name__ == "__main__":
    fill_a_real_disk(Path(sys.argv[1]))
