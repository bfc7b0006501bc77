"""The records that record_on_gpu.sh made on an NVIDIA GPU, and the two commands."""

import json
import re
import tarfile
from functools import cache
from pathlib import Path

from support.cli import run_hipls

HERE = Path(__file__).parent


@cache
def nvidia_records():
    with tarfile.open(HERE / "nvidia.tar.xz") as archive:
        return {Path(each.name).stem: archive.extractfile(each).read() for each in archive if each.isfile()}


def nvidia_record(name):
    return nvidia_records()[name]


def nvidia_file(folder, name):
    path = folder / f"{name}.nvidia.rec"
    path.write_bytes(nvidia_record(name))
    return path


def programs_in(header):
    return re.findall(r"(?m)^PROGRAM\((\w+)\)", (HERE / "programs" / header).read_text())


def record(path, *command, flags=(), env=None, status=0):
    run_hipls("record", "-o", path, *flags, "--", *command, env=env, status=status)
    return path


def compare(*arguments):
    """What `hipls compare` prints as JSON. Its exit status must match."""
    done = run_hipls("compare", "--format", "json", *arguments, cwd=HERE / "programs", status=(0, 1))
    result = json.loads(done.stdout)
    assert done.returncode == (result["difference"] is not None)
    return result
