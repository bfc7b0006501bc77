"""A check of many units keeps within the budget, and spends little on a unit that crashes Clang."""

import json
import shlex

from support.cli import write_tree
from support.compiler import Verified
from support.workers import WORKER

UNIT = "#include <hip/hip_version.h>\n"

# It takes 350 MiB, and does not parse until a second one has started and it is the only one left.
GREEDY_WORKER = """#!/usr/bin/python3
import os, sys, time
from pathlib import Path
started = Path(sys.argv[0]).with_name("started")
(started / str(os.getpid())).touch()
ballast = b"x" * (350 << 20)
while True:
    ids = os.listdir(started)
    if len(ids) > 1 and sum(Path("/proc", each).exists() for each in ids) == 1:
        os.execv(os.environ["REAL_WORKER"], [os.environ["REAL_WORKER"], *sys.argv[1:]])
    time.sleep(0.02)
"""


def worker_env(folder, script):
    (folder / "started").mkdir()
    (folder / "worker").write_text(script)
    (folder / "worker").chmod(0o755)
    return {"HIPLS_CLANG": str(folder / "worker"), "REAL_WORKER": str(WORKER)}


def test_parses_that_outgrow_the_budget_together_take_turns(tmp_path):
    settings = json.dumps({"memoryBudget": 600})
    source = write_tree(tmp_path / "source", {"a.cpp": UNIT, "b.cpp": UNIT, ".hipls.json": settings})
    run = Verified(source, "--jobs", "2", ".", env=worker_env(tmp_path, GREEDY_WORKER))
    assert (run.score, len(list(tmp_path.glob("started/*")))) == ((2, 2), 3)


def test_a_unit_that_crashes_clang_is_tried_twice(tmp_path):
    files = {"a.cpp": UNIT + "#pragma clang __debug crash\n", "b.cpp": UNIT}
    script = f'#!/bin/sh\ntouch {shlex.quote(str(tmp_path))}/started/$$\nexec "$REAL_WORKER" "$@"\n'
    run = Verified(write_tree(tmp_path / "source", files), env=worker_env(tmp_path, script))
    assert (run.score, run.places) == ((1, 2), [("a.cpp", 1, "parse-limit")])
    assert len(list(tmp_path.glob("started/*"))) == 3
