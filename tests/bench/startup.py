#!/usr/bin/env python3
"""How long hipls takes to start, as a ratio to /bin/true in the same run.

tests/bench/startup.py
"""

import os
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.paths import HIPLS

ROUNDS = 2000
COMMANDS = {
    "/bin/true": ["/bin/true"],
    "hipls --version": [str(HIPLS), "--version"],
    "hipls lookup cudaMalloc": [str(HIPLS), "lookup", "cudaMalloc"],
}


def milliseconds(command):
    start = time.perf_counter()
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status = os.waitpid(os.posix_spawn(command[0], command, os.environ, file_actions=silence), 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    return (time.perf_counter() - start) * 1000


# The commands take turns, so that a busy moment costs them all alike.
rounds = [[milliseconds(command) for command in COMMANDS.values()] for _ in range(ROUNDS)]
medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
for name, median in zip(COMMANDS, medians, strict=True):
    print(f"{name:24} {median:6.3f} ms  {median / medians[0]:.2f}x")
