#!/usr/bin/env python3
"""Checks each replacement that hipls writes against the real instruction on an NVIDIA GPU.

    check_on_gpu.py write FOLDER    the probes, and their ports; needs hipls
    check_on_gpu.py run FOLDER      builds both, runs both, compares; needs nvcc and compute capability 9.0

The two steps can be on different machines. `run` also leaves FOLDER/recorded.json, which sums up the
GPU's results. Copied to this script's folder, it lets the tests hold the ports to them with no GPU.
"""

import argparse
import hashlib
import json
import math
import os
import struct
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from probes import PROBES, source_text

HERE = Path(__file__).resolve().parent
HARNESS = HERE / "harness"
AS_NVIDIA = [f"-I{HARNESS}", f"-I{HARNESS}/on_nvidia"]
AS_AMD = ["-D__HIP__", "-D__HIP_PLATFORM_AMD__", *AS_NVIDIA]
RECORDED_SAMPLES = 4096
RECORDED_VALUES = 32  # of an approximation, for which a digest is of no use
SAMPLE_BYTES = 32


def write_ported(hipls, folder, name, probes):
    """Returns the path of the port, in which no PTX and no intrinsic is left for AMD."""
    original, ported = folder / f"{name}.cu", folder / f"{name}.ported.cu"
    original.write_text(source_text(probes))
    rules = ["--only", "inline-ptx", "--only", "math-intrinsic"]
    ported.write_bytes(
        subprocess.check_output(
            [hipls, "port", "--fixes", "all", *rules, "--only", "cuda-include", original],
            stderr=subprocess.DEVNULL,
        )
    )
    left = subprocess.run([hipls, "check", *rules, ported], capture_output=True, text=True)
    if left.returncode:
        raise RuntimeError(f"hipls did not replace these:\n{left.stdout}{left.stderr}")
    return ported


def results_of(program, samples):
    """Yields the bytes of each probe in turn."""
    with subprocess.Popen([program, str(samples)], stdout=subprocess.PIPE) as process:
        while results := process.stdout.read(samples * SAMPLE_BYTES):
            yield results
    if process.returncode:
        raise RuntimeError(f"{program} failed")


def number(probe, sample):
    """The result of an approximation."""
    if probe.halves == "bf16":
        return struct.unpack_from("<f", b"\0\0" + sample)[0]
    return struct.unpack_from("<" + {"=f": "f", "=d": "d", "=h": "e"}[probe.operands.split()[0]], sample)[0]


def summary(probe, results):
    """A digest, or for an approximation its first results."""
    if not probe.tolerance:
        return hashlib.sha256(results[: RECORDED_SAMPLES * SAMPLE_BYTES]).hexdigest()[:12]
    samples = (results[i * SAMPLE_BYTES : (i + 1) * SAMPLE_BYTES] for i in range(RECORDED_VALUES))
    return " ".join(repr(number(probe, sample)) for sample in samples)


def is_close(probe, a, b):
    if math.isnan(a) and math.isnan(b):
        return True
    return math.isclose(a, b, rel_tol=probe.tolerance, abs_tol=probe.tolerance)


def summaries_agree(probe, real, ours):
    if not probe.tolerance:
        return real == ours
    return all(is_close(probe, float(a), float(b)) for a, b in zip(real.split(), ours.split(), strict=True))


def difference(probe, real, ours):
    """A line on where the results differ; empty if they do not."""
    if real == ours:
        return ""
    pairs = (
        (at // SAMPLE_BYTES, real[at : at + SAMPLE_BYTES], ours[at : at + SAMPLE_BYTES])
        for at in range(0, len(real), SAMPLE_BYTES)
    )
    wrong = [
        (n, a, b)
        for n, a, b in pairs
        if a != b and not (probe.tolerance and is_close(probe, number(probe, a), number(probe, b)))
    ]
    if not wrong:
        return ""
    first, *results = wrong[0]
    a, b = (" ".join(f"{word:x}" for word in struct.unpack("<4Q", each)) for each in results)
    return f"{probe.name}: {len(wrong)} differ; sample {first} is {a}, ported {b}"


def build(source, ending, flags):
    program = source.with_suffix(ending)
    subprocess.run(
        [
            "nvcc",
            "-arch=native",
            "-std=c++17",
            "-w",
            "-fmad=false",
            "-include",
            "stdint.h",
            *flags,
            "-o",
            program,
            source,
        ],
        check=True,
    )
    return program


def check_family(folder, name, samples):
    original, ported = folder / f"{name}.cu", folder / f"{name}.ported.cu"
    programs = [
        build(original, ".real", AS_NVIDIA),
        build(ported, ".amd", AS_AMD),
        build(ported, ".nvidia", AS_NVIDIA),
    ]
    differences, summaries = [], {}
    for probe, a, b, kept in zip(
        PROBES[name], *(results_of(each, samples) for each in programs), strict=True
    ):
        differences += filter(None, [difference(probe, a, b)])
        if kept != a:
            differences.append(f"{probe.name}: the port changes what NVIDIA computes")
        summaries[probe.name] = summary(probe, a)
    return differences, summaries


def run(folder, samples):
    gpu = subprocess.check_output(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"], text=True)
    record = {"gpu": gpu.splitlines()[0], "summaries": {}}
    failures = 0
    with ProcessPoolExecutor() as pool:
        jobs = {name: pool.submit(check_family, folder, name, samples) for name in PROBES}
        for name, job in jobs.items():
            try:
                differences, summaries = job.result()
            except (RuntimeError, subprocess.CalledProcessError) as error:
                differences, summaries = [str(error)], {}
            print(f"{name}: {len(PROBES[name])} forms, {len(differences)} differ", *differences, sep="\n  ")
            failures += len(differences)
            record["summaries"].update(summaries)
    total = sum(map(len, PROBES.values()))
    (folder / "recorded.json").write_text(json.dumps(record, indent=0) + "\n")
    print(f"{total} forms, {samples} samples each, on {record['gpu']}: {failures} differ")
    return 1 if failures else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["write", "run"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--samples", type=int, default=65536, help=f"a multiple of {RECORDED_SAMPLES}")
    parser.add_argument(
        "--hipls", default=Path(os.environ.get("HIPLS_BUILD", HERE.parents[1] / "build")) / "hipls"
    )
    arguments = parser.parse_args()
    if arguments.samples <= 0 or arguments.samples % RECORDED_SAMPLES:
        parser.error(f"--samples must be a multiple of {RECORDED_SAMPLES}")
    if arguments.step == "run":
        return run(arguments.folder.resolve(), arguments.samples)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, probes in PROBES.items():
        write_ported(arguments.hipls, arguments.folder, name, probes)
    return 0


if __name__ == "__main__":
    sys.exit(main())
