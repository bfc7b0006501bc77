"""Each CUDA program here is ported on its own, and must print in the runner what it prints on an NVIDIA GPU.

A program is NAME.cu, or a folder NAME whose sources are linked together. It exits with 0 when it is right.
Its row in expected.tsv has its name, its output (with \\n between lines), and perhaps a column of words:

  verify       only the compiler tier makes the port right, so --no-verify is not tried
  warns=RULE   no edit can be right: the program is not run, and RULE must still warn after the port
  ARCH         another GPU to run on, such as gfx942
  6.4          run with that release of ROCm too
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from runner.run_hip import GPUS, output_of
from support.cli import WITH_ROCM, run_hipls
from support.paths import MAIN_ROCM, ROCMS

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
ROWS = [[*line.split("\t"), ""][:3] for line in (HERE / "expected.tsv").read_text().splitlines()]
# Precompiling is five times as fast. It is fair if nothing but system headers precedes the runtime's.
PRECOMPILABLE = re.compile(r"(?:\s|//.*\n|#include <.*\n)*#include [<\"]hip/hip_runtime.h[>\"]")
SEVERAL_THREADS = re.compile(r"<<<(?!1, 1>>>)|Launch\w*Kernel")


def port_copy(name, folder, *flags):
    """Ports a copy of the program in place, and returns its files' texts by name."""
    if (HERE / name).is_dir():
        shutil.copytree(HERE / name, folder)
    else:
        folder.mkdir()
        shutil.copy(HERE / f"{name}.cu", folder)
    run_hipls("port", "--write", "--no-backup", *flags, ".", cwd=folder)
    return {path.name: path.read_text() for path in sorted(folder.glob("[!.]*")) if path.is_file()}


def printed(folder, texts, gpu, rocm):
    sources = [name for name in texts if name.endswith((".cu", ".cpp", ".c"))]
    flags = ["--arch", gpu, "--rocm", rocm.release, "-w"]
    if all(PRECOMPILABLE.match(texts[name]) for name in sources if name.endswith(".cu")):
        flags.append("--precompile")
    return output_of(64, *flags, *(folder / name for name in sources))


def warnings_in(folder, *flags):
    done = run_hipls("check", "--format", "json", *WITH_ROCM, *flags, ".", cwd=folder, status=(0, 1))
    return {f["code"] for f in json.loads(done.stdout)["findings"] if f["severity"] in ("warning", "error")}


@pytest.mark.parametrize(("name", "output", "notes"), ROWS, ids=[row[0] for row in ROWS])
def test_the_default_port_prints_what_the_original_does(name, output, notes, tmp_path):
    words = notes.split()
    warning_rules = {word.removeprefix("warns=") for word in words if word.startswith("warns=")}
    for rocm in (rocm for rocm in ROCMS if rocm == MAIN_ROCM or rocm.release in words):
        ports = {}
        for flags in ([], ["--no-verify"])[: 1 if "verify" in words else 2]:
            folder = tmp_path / f"{rocm.release}{''.join(flags)}"
            texts = port_copy(name, folder, "--rocm-path", rocm.path, *flags)
            if texts not in ports.values():
                ports[folder] = texts
        for folder, texts in ports.items():
            if warning_rules:
                assert warning_rules <= warnings_in(folder, *(["--verify"] if "verify" in words else []))
                continue
            gpus = [GPUS[64], *(word for word in words if word.startswith("gfx"))]
            if any(SEVERAL_THREADS.search(text) for text in texts.values()):
                gpus.append(GPUS[32])
            for gpu in gpus:
                assert printed(folder, texts, gpu, rocm) == output.replace("\\n", "\n") + "\n", (gpu, folder)


def test_each_program_has_one_row():
    programs = [path.stem for path in HERE.glob("[!_.]*") if path.is_dir() or path.suffix == ".cu"]
    assert sorted(programs) == sorted(row[0] for row in ROWS)
