"""Each spelling of each flag in nvcc's help is ported to flags that Clang takes, or gets a finding."""

import re
import shlex
import subprocess
from pathlib import Path

from support.cli import check, port
from support.paths import MAIN_ROCM

ROWS = [line.split() for line in Path(__file__).with_name("nvcc_flags.txt").read_text().splitlines()[1:]]
USES = sorted({" ".join([name, *value]) for long, short, *value in ROWS for name in (long, short)})


def test_no_spelling_passes_in_silence(tmp_path):
    makefile = tmp_path / "Makefile"
    makefile.write_text("all:\n" + "".join(f"\tnvcc {use}\n" for use in USES))
    makefile.write_text(port(makefile, "--arch", "gfx90a"))
    reported = {finding["line"] for finding in check(makefile)}
    lines = enumerate(makefile.read_text().replace("$(HIP_ARCHITECTURES)", "gfx90a").splitlines(), 1)
    commands = [shlex.split(line)[1:] for n, line in lines if line.startswith("\t") and n not in reported]
    assert len(USES) > 250 and len(commands) > len(USES) - 30

    # One run names every flag that Clang refuses. These two would end it early.
    flags = [flag for command in commands for flag in command if flag not in ("--help", "--version")]
    done = subprocess.run(
        [MAIN_ROCM.clang, "-###", "-nogpulib", "-nogpuinc", *flags, "-x", "hip", "/dev/null"],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert re.findall(r"error: (?:unknown|unsupported|no such file|invalid).*", done.stderr) == []
