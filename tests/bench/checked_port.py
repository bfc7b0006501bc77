"""The port with its compiler check, against Clang on the same units and passes. All times are CPU."""

import math
import os
import random
import re
import resource
import shutil
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path

from support.cli import WITH_ROCM
from support.paths import HIPLS, MAIN_ROCM
from support.workers import Recorder

LARGE_LIBRARY = re.compile(r'#\s*include\s*[<"](thrust|hipcub|rocprim)/')
SEED = 1


def cpu_seconds(command, succeeds=(0, 1), **more):
    """Of the command and all its children, with the last line of its errors."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **more)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if done.returncode not in succeeds:
        raise SystemExit(f"status {done.returncode} from {command[0]}: {last_line}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, last_line


def passes_of(requests):
    """Each pass of each unit once, however many rounds parsed it, sorted into groups of like cost."""
    passes = {}
    for params in (each["params"] for each in requests if each["method"] == "diagnostics"):
        target = [word for word in params["arguments"] if word.startswith(("--offload-arch", "--cuda-"))]
        passes[params["path"], *target] = params
    groups = defaultdict(list)
    for _, params in sorted(passes.items()):
        is_large = any(LARGE_LIBRARY.search(file["text"]) for file in params["files"])
        groups["Thrust or CUB" if is_large else "HIP" if params["isHip"] else "host"].append(params)
    return groups


def clang_command(params, source, ported, resources):
    """What the worker gave libclang, for the ported tree on disk."""
    wrappers = [f"-isystem{resources}/include/cuda_wrappers", "-include", "__clang_hip_runtime_wrapper.h"]
    words = [word.replace(str(source), str(ported)) for word in [*params["arguments"], params["path"]]]
    return [MAIN_ROCM.clang, "-fsyntax-only", *(wrappers if params["isHip"] else []), *words]


def clang_seconds(groups, source, ported):
    """The total, and its standard error if BENCH_SAMPLE names a share of each group to run."""
    resources = subprocess.check_output([MAIN_ROCM.clang, "-print-resource-dir"], text=True).strip()
    share, chance = float(os.environ.get("BENCH_SAMPLE", "1")), random.Random(SEED)
    total = variance = 0
    for name, passes in sorted(groups.items()):
        sample = chance.sample(passes, min(len(passes), max(5, math.ceil(len(passes) * share))))
        times = [cpu_seconds(clang_command(each, source, ported, resources))[0] for each in sample]
        total += statistics.mean(times) * len(passes)
        if len(sample) < len(passes):
            variance += len(passes) * (len(passes) - len(sample)) * statistics.variance(times) / len(sample)
        print(f"Clang on {len(sample)} of {len(passes)} {name} passes: {statistics.mean(times):.2f} s each")
    return total, math.sqrt(variance)


def measure(folder, scratch):
    source = shutil.copytree(folder, scratch / "source", symlinks=True)
    recorder = Recorder(scratch / "requests")
    env = {**os.environ, **recorder.env, "XDG_CACHE_HOME": str(scratch / "cache")}

    def port(out):
        seconds, summary = cpu_seconds([HIPLS, "port", *WITH_ROCM, "--out", scratch / out, source], env=env)
        requests = recorder.take()
        print(f"checked port, {out} run: {seconds:.1f} s for {len(requests)} parses. {summary}")
        return seconds, requests

    first, requests = port("first")
    groups = passes_of(requests)
    units = sorted({Path(params["path"]) for params in groups.get("HIP", [])})
    if not units:
        raise SystemExit(f"{folder} has no unit of GPU code")
    edited = sorted(units, key=lambda path: path.stat().st_size)[len(units) // 2]
    with edited.open("a") as file:
        file.write("\nint added_by_the_benchmark;\n")
    print(f"edited {edited.relative_to(source)}, the unit of median size")
    second, _ = port("second")
    clang, error = clang_seconds(groups, source, scratch / "first")
    print(f"clang -fsyntax-only: {clang:.0f} s, with a standard error of {error:.0f} s")
    yield "checked port, against clang -fsyntax-only", 100 * first / clang, "%", "at most", 33.3
    yield "second run after one edit, against the first", 100 * second / first, "%", "at most", 3
