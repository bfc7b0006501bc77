"""hipls's second tier beside clangd, on one CUDA file, in one run.

    python3 tests/bench/beside_clangd.py FILE.cu [--rounds N]

It needs a build (HIPLS_BUILD), the ROCm sysroot (HIPLS_TOOLS), clangd and a CUDA toolkit for clangd. Use an
idle machine: the times are wall times. Every server starts with an empty cache of precompiled headers.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.cli import run_hipls
from support.compiler import compiling_editor, parse_state, resident_bytes, workers_of
from support.lsp_client import Editor

EDITS = 7
OPEN_FILES = 50
BUDGET_MIB = 2048
WORDS = {True: "met", False: "MISSED"}


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def mentions(name):
    return lambda diagnostics: any(name in each["message"] for each in diagnostics)


def time_to_open(editor, path, until):
    uri = path.as_uri()
    return timed(lambda: (editor.open(path, language="cuda"), until(uri)))


def time_to_error(editor, uri):
    """The median, from typing a name that nothing declares to the diagnostic that says so."""
    editor.replace(
        uri, editor.texts[uri][-40:], editor.texts[uri][-40:] + "\nint probe() { return 0 + 0; }\n"
    )
    times, previous = [], "0 + 0"
    for number in range(EDITS + 1):
        name = f"undeclared_{number}_"
        start = time.perf_counter()
        editor.replace(uri, previous, name)
        editor.diagnostics(uri, mentions(name))
        times.append(time.perf_counter() - start)
        previous = name
        time.sleep(0.3)
    return statistics.median(times[1:])


def measure_clangd(args, scratch):
    """Host side, no background index, and the two shims that Clang 19 needs for CUDA 13."""
    (scratch / "texture_fetch_functions.h").write_text("")
    flags = f"-x cuda --cuda-host-only --cuda-path={args.cuda} -nocudalib --cuda-gpu-arch=sm_80 -std=c++17"
    flags += (
        f" -ferror-limit=0 -Wno-unknown-cuda-version -isystem{args.cuda}/include/cccl -idirafter{scratch}"
    )
    entry = {
        "directory": str(args.file.parent),
        "file": str(args.file),
        "arguments": ["clang++", *flags.split(), str(args.file)],
    }
    (scratch / "compile_commands.json").write_text(json.dumps([entry]))
    arguments = ["--background-index=false", "--log=error", f"--compile-commands-dir={scratch}"]
    with Editor(args.file.parent, program=args.clangd, arguments=arguments) as editor:
        first = time_to_open(editor, args.file, editor.diagnostics)
        return {"first": first, "edit": time_to_error(editor, args.file.as_uri())}


def measure_hipls(args, scratch):
    with compiling_editor(args.file.parent, env={"XDG_CACHE_HOME": str(scratch)}) as editor:
        first = time_to_open(editor, args.file, editor.diagnostics)
        assert parse_state(editor, args.file.as_uri()) != "unchecked"
        return {"first": first, "edit": time_to_error(editor, args.file.as_uri())}


def measure_daemon(args, scratch):
    """From starting `hipls --shared` to the compiler's verdict. The cold one has its precompiled header."""
    (scratch / "run").mkdir(mode=0o700)
    env = {"XDG_CACHE_HOME": str(scratch), "XDG_RUNTIME_DIR": str(scratch / "run")}

    def join():
        start = time.perf_counter()
        with compiling_editor(args.file.parent, arguments=["--shared"], env=env) as editor:
            assert parse_state(editor, editor.open(args.file)) != "unchecked"
            return time.perf_counter() - start

    try:
        return {"cold": join(), "warm": statistics.median(join() for _ in range(5))}
    finally:
        run_hipls("daemon", "--stop", env=env, status=(0, 2))


def peak_memory(args, scratch):
    """MiB of all workers together, sampled every 20 ms while copies of the file are opened and parsed."""
    peak, done = [0], threading.Event()
    with compiling_editor(args.file.parent, env={"XDG_CACHE_HOME": str(scratch)}) as editor:

        def sample():
            while not done.wait(0.02):
                peak[0] = max(peak[0], sum(map(resident_bytes, workers_of(editor.process.pid))))

        sampler = threading.Thread(target=sample, daemon=True)
        sampler.start()
        text = args.file.read_text()
        uris = [editor.open(args.file.with_stem(f"copy_{number}"), text) for number in range(args.files)]
        assert all(parse_state(editor, uri) != "unchecked" for uri in uris)
        done.set()
        sampler.join()
        return peak[0] >> 20, resident_bytes(editor.process.pid) >> 20


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=lambda name: Path(name).resolve())
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--files", type=int, default=OPEN_FILES)
    parser.add_argument("--clangd", default=shutil.which("clangd-19") or "clangd")
    parser.add_argument("--cuda", default=os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    args = parser.parse_args()

    rounds = []
    for _ in range(args.rounds):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append(
                {
                    measure.__name__: measure(args, Path(folder))
                    for measure in (measure_clangd, measure_hipls, measure_daemon)
                }
            )

    def median(measure, key):
        return statistics.median(each[f"measure_{measure}"][key] for each in rounds) * 1000

    met = []
    for title, ours, theirs, peer, bar in (
        ("open to first diagnostics", median("hipls", "first"), median("clangd", "first"), "clangd", 1 / 100),
        ("edit to compiler diagnostics", median("hipls", "edit"), median("clangd", "edit"), "clangd", 1.2),
        ("rejoining a warm daemon", median("daemon", "warm"), median("daemon", "cold"), "cold", 1 / 10),
    ):
        met.append(ours <= bar * theirs)
        ratio = f"{theirs / ours:.0f}x sooner" if bar < 1 else f"{ours / theirs:.2f}x its time"
        print(f"{title:30} {ours:8.1f} ms   {peer:6} {theirs:8.1f} ms   {ratio:16}", WORDS[met[-1]])
    if args.files:
        with tempfile.TemporaryDirectory() as folder:
            workers, server = peak_memory(args, Path(folder))
        met.append(workers <= BUDGET_MIB)
        memory = f"workers peak at {workers} MiB of {BUDGET_MIB}, server {server} MiB"
        print(f"{args.files} open files: {memory}  ", WORDS[met[-1]])
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
