"""A second run parses only what changed, and never gives a stale answer."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.cli import write_tree
from support.compiler import Verified
from support.workers import Recorder

# It counts as GPU code, and is quick to parse.
USES_GPU = "#include <hip/hip_version.h>\n"


class Project:
    def __init__(self, folder, files):
        self.source = write_tree(folder / "source", files)
        self.cache = folder / "cache/hipls"
        self.recorder = Recorder(folder / "requests")
        self.env = {**self.recorder.env, "XDG_CACHE_HOME": str(self.cache.parent)}

    def check(self, *flags):
        """The number of units that compile, and the units that were parsed."""
        run = Verified(self.source, "--jobs", "1", *flags, ".", env=self.env)
        return run.score[0], sorted({Path(each["params"]["path"]).name for each in self.recorder.take()})


def test_only_the_units_that_read_an_edited_file_are_parsed_again(tmp_path):
    files = {
        "a.cpp": '#include "a.h"\n' + USES_GPU + 'static_assert(A == 1, "");\n',
        "a.h": "#define A 1\n",
        "b.cpp": USES_GPU + "int b = FLAG;\n",
    }
    project = Project(tmp_path, files)
    assert project.check() == (1, ["a.cpp", "b.cpp"])
    assert project.check() == (1, [])
    write_tree(project.source, {"a.h": "#define A 2\n"})
    assert project.check() == (0, ["a.cpp"])
    write_tree(project.source, {"a.h": "#define A 1\n", "unrelated.h": ""})
    assert project.check() == (1, [])
    assert project.check("-DFLAG=1") == (2, ["a.cpp", "b.cpp"])


GOOD, BAD = "#define VALUE 1\n", "#define VALUE 2\n"
# The library's folders are outside the project, so that hipls itself reads nothing in them.
CHANGES = {
    "an edit of the same size": ("#include <lib/v.h>", {"last/lib/v.h": GOOD}, {"last/lib/v.h": BAD}),
    "a header earlier on the path": ("#include <lib/v.h>", {"last/lib/v.h": GOOD}, {"first/lib/v.h": BAD}),
    "a header beside its includer": (
        "#include <lib/v.h>",
        {"last/lib/v.h": '#include "w.h"\n', "last/w.h": GOOD},
        {"last/lib/w.h": BAD},
    ),
    "a missing header turns up": ("#include <lib/v.h>", {"last/lib/w.h": ""}, {"last/lib/v.h": GOOD}),
    "a header that is only asked about": (
        "#include <v.h>",
        {"last/v.h": f"#if __has_include(<x/y.h>)\n{BAD}#else\n{GOOD}#endif\n"},
        {"first/x/y.h": ""},
    ),
}


@pytest.mark.parametrize("before_code", [True, False], ids=["precompiled", "parsed"])
@pytest.mark.parametrize("change", CHANGES)
def test_a_change_outside_the_project_is_seen(change, before_code, tmp_path):
    include, before, after = CHANGES[change]
    text = ("" if before_code else "int code;\n") + f'{include}\n{USES_GPU}static_assert(VALUE == 1, "");\n'
    flags = f"-isystem{tmp_path}/first\n-isystem{tmp_path}/last\n"
    project = Project(tmp_path, {"a.cpp": text, "b.cpp": text, "compile_flags.txt": flags})
    write_tree(tmp_path, before)
    compiles, _ = project.check()
    assert project.check() == (compiles, [])
    write_tree(tmp_path, after)
    assert project.check() == (2 - compiles, ["a.cpp", "b.cpp"])


@pytest.mark.parametrize("pattern", ["precompiled/*.ast", "precompiled/*-0", "answers/*"])
def test_a_damaged_file_is_made_again(pattern, tmp_path):
    project = Project(tmp_path, {"a.cpp": USES_GPU, "b.cpp": USES_GPU})
    assert project.check() == (2, ["a.cpp", "b.cpp"])
    size = max(path.stat().st_size for path in project.cache.glob(pattern))
    for path in {*project.cache.glob(pattern), *project.cache.glob("answers/*")}:
        os.truncate(path, path.stat().st_size // 2)
    assert project.check() == (2, ["a.cpp", "b.cpp"])
    assert max(path.stat().st_size for path in project.cache.glob(pattern)) > size * 0.9
    assert project.check() == (2, [])


def test_runs_share_a_cache_at_once(tmp_path):
    project = Project(tmp_path, {"a.cpp": USES_GPU, "b.cpp": USES_GPU + "int b = wrong;\n"})
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: Verified(project.source, env=project.env), range(3)))
    assert [run.places for run in runs] == [[("b.cpp", 2, "hip-compile")]] * 3


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    project = Project(tmp_path, {"a.cpp": USES_GPU})
    project.cache.parent.write_text("not a folder")
    assert project.check() == project.check() == (1, ["a.cpp"])


def test_the_least_recently_used_files_make_room(tmp_path):
    project = Project(tmp_path, dict.fromkeys(["a.cpp", "b.cpp"], "#include <string>\n" + USES_GPU))
    folder = write_tree(project.cache / "precompiled", {"older": "", "newer": ""})
    for age, name in enumerate(["older", "newer"]):
        os.truncate(folder / name, 600 << 20)  # a hole, which takes no room
        os.utime(folder / name, (age, age))
    assert project.check() == (2, ["a.cpp", "b.cpp"])
    assert [(folder / name).exists() for name in ("older", "newer")] == [False, True]
