import os
import re
import shutil
import subprocess

import pytest
from support.paths import BUILD, ROCM_PATH, ROOT


@pytest.mark.slow
def test_the_commands_print_what_the_page_shows(tmp_path):
    folder = shutil.copytree(ROOT / "examples/tour", tmp_path / "tour")
    path = f"{BUILD}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "ROCM_PATH": str(ROCM_PATH), "LC_ALL": "C"}
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)
    assert len(steps) > 8
    for command, shown in steps:
        done = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        # `...` stands for any lines if it is alone on its line, and else for a part of that line.
        pattern = "".join(
            "(?:.*\n)*" if line == "...\n" else ".*".join(map(re.escape, line.split("...")))
            for line in shown.splitlines(keepends=True)
        )
        assert re.fullmatch(pattern, done.stdout), f"$ {command}\n{done.stdout}"
        assert done.returncode == (1 if "--only" in command else 0), command
