"""The table of docs/results.md, for any folder. `scripts/bench` sets up and runs this."""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import checked_port
import keystroke
from support.cli import WITH_ROCM
from support.growth import SHAPES, write_shape
from support.paths import HIPIFY_PERL, HIPLS

SUFFIXES = {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inl"}
CHECKED_BYTES = 100_000_000
SMALL, LARGE = 900, 9000  # within the limit on nesting
CORES = sorted(os.sched_getaffinity(0))


def seconds(*command, cores=1, succeeds=(0,), **more):
    """Wall time on so many cores, with the output thrown away."""
    os.sched_setaffinity(0, CORES[-cores:])
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **more)
    elapsed = time.perf_counter() - start
    os.sched_setaffinity(0, CORES)
    if done.returncode not in succeeds:
        raise SystemExit(f"status {done.returncode} from {' '.join(map(str, command[:6]))}")
    return elapsed


def medians(rounds, *actions):
    """The actions take turns, after a round that warms the caches."""
    times = [[action() for action in actions] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def port(folder, out):
    return seconds(HIPLS, "port", "--no-verify", *WITH_ROCM, "--jobs", "1", "--out", out, folder)


def sources_of(folder, scratch):
    """The sources that hipls takes, so that each peer gets the same files."""
    port(folder, scratch / "listed")
    names = (path.relative_to(scratch / "listed") for path in sorted((scratch / "listed").rglob("*")))
    sources = [name for name in names if name.suffix in SUFFIXES and (folder / name).is_file()]
    if not sources:
        raise SystemExit(f"{folder} has no sources")
    return sources


def copy_sources(folder, sources, target):
    for name in sources:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, target / name)
    return [target / name for name in sources]


def measure_port(folder, scratch):
    sources = sources_of(folder, scratch)
    outs = (scratch / f"out{number}" for number in itertools.count())
    ours, copying = medians(
        9, lambda: port(folder, next(outs)), lambda: seconds("cp", "-r", scratch / "listed", next(outs))
    )
    copies = copy_sources(folder, sources, scratch / "peer")
    theirs = seconds("perl", HIPIFY_PERL, "-quiet-warnings", "-inplace", *copies)
    print(f"port, {len(sources)} sources: hipls {ours * 1000:.0f} ms, hipify-perl {theirs:.1f} s")
    print(f"cp -r of the ported tree takes {copying * 1000:.0f} ms, which would be {theirs / copying:.0f}x")
    yield "port --out, faster than hipify-perl", theirs / ours, "x", "at least", 500


def measure_check(folder, scratch):
    sources = sources_of(folder, scratch)
    size = sum((folder / name).stat().st_size for name in sources)
    trees = [scratch / "copies" / str(number) for number in range(-(-CHECKED_BYTES // size))]
    paths = [path for tree in trees for path in copy_sources(folder, sources, tree)]
    for tree in trees:
        (tree / ".hipls.json").write_text("{}")  # so that each copy reads its own headers
    (scratch / "paths").write_bytes(b"\0".join(map(bytes, paths)))

    def check(jobs):
        return seconds(HIPLS, "check", *WITH_ROCM, "--jobs", str(jobs), *trees, cores=jobs, succeeds=(0, 1))

    def count_words():
        return seconds("wc", "-w", f"--files0-from={scratch / 'paths'}", env={**os.environ, "LC_ALL": "C"})

    def check_twice():
        """Two processes that share nothing show what the second core is worth."""
        command = [HIPLS, "check", *WITH_ROCM, "--jobs", "1", *trees]
        return seconds("sh", "-c", '"$@" & "$@"; wait', "sh", *command, cores=2) / 2

    one, two, apart, words = medians(5, lambda: check(1), lambda: check(2), check_twice, count_words)
    print(
        f"check, {size * len(trees) / 1e6:.0f} MB in {len(paths)} files: "
        f"one job {one:.2f} s, two jobs {two:.2f} s, wc -w {words:.2f} s"
    )
    print(f"two separate checks at once get through {one / apart:.2f}x the work of one")
    yield "check, against the time of wc -w", one / words, "x", "at most", 2
    yield "check with two jobs, faster than one", one / two, "x", "at least", 1.7


def nearest_in_length(folder, lines):
    units = sorted(path for path in folder.rglob("*.cu") if path.is_file())
    if not units:
        raise SystemExit(f"{folder} has no .cu file")
    return min(units, key=lambda path: abs(path.read_bytes().count(b"\n") - lines))


def measure_editor(folder, scratch):
    for title, path in (("real file", nearest_in_length(folder, 2000)), ("dense file", None)):
        (scratch / title).mkdir()
        sooner, busy, megabytes = keystroke.measure(scratch / title, path)
        yield f"{title}: keystroke, sooner than clangd", sooner, "x", "at least", 100
        yield f"{title}: hover and action while workers parse", busy, "x", "at most", 2
        yield f"{title}: the server with 100 open", megabytes, " MB", "at most", 50


def diff_seconds(folder, *wrapper):
    return seconds(*wrapper, HIPLS, "port", "--jobs", "1", "--diff", "--fixes", "all", folder)


def peak_kilobytes(folder):
    """GNU time starts it, as a child of Python inherits Python's peak."""
    diff_seconds(folder, "/usr/bin/time", "-f", "%M", "-o", folder / ".peak")
    return int((folder / ".peak").read_text())


def measure_growth(_folder, scratch):
    times, memories = {}, {}
    for number, name in enumerate(SHAPES):
        small, large = (write_shape(name, n, scratch / f"{number}-{n}") for n in (SMALL, LARGE))
        short, long = medians(5, partial(diff_seconds, small), partial(diff_seconds, large))
        times[name], memories[name] = long / short, peak_kilobytes(large) / peak_kilobytes(small)
    for what, ratios in (("time", times), ("memory", memories)):
        worst = sorted(ratios, key=ratios.get, reverse=True)
        print(f"growth of {what}: " + ", ".join(f"{name} {ratios[name]:.1f}x" for name in worst[:5]))
        yield (
            f"ten times the input: {what}, worst of {len(SHAPES)} shapes",
            ratios[worst[0]],
            "x",
            "at most",
            12,
        )


ROWS = {
    "port": measure_port,
    "check": measure_check,
    "editor": measure_editor,
    "growth": measure_growth,
    "checked": checked_port.measure,
}


def main():
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}; choose from {', '.join(ROWS)}")
    sys.stdout.reconfigure(line_buffering=True)

    table = []
    for row in args.rows or ROWS:
        with tempfile.TemporaryDirectory() as scratch:
            table += ROWS[row](args.folder, Path(scratch))
    print()
    missed = 0
    for title, value, unit, bound, target in table:
        is_met = value >= target if bound == "at least" else value <= target
        missed += not is_met
        goal = f"{bound} {target}{unit}"
        print(f"{title:50} {value:7.2f}{unit:3}  {goal:15} {'met' if is_met else 'MISSED'}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
