"""The lexer's tests on 64-bit Arm, where its vector code is NEON and char has no sign."""

import subprocess

import pytest
from support.paths import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("name", ["base", "lexer"])
def test_on_arm(name, tmp_path):
    layers = ["base", "syntax"] if name == "lexer" else ["base"]
    sources = [path for layer in layers for path in (ROOT / "server" / layer).glob("*.c")]
    sources += [ROOT / f"tests/unit/{name}_test.c", ROOT / "tests/unit/harness.c"]
    flags = ["-std=c17", "-O1", "-Wall", "-Werror", "-D_GNU_SOURCE", f"-I{ROOT / 'server'}", "-static"]
    subprocess.run(["aarch64-linux-gnu-gcc", *flags, *sources, "-o", tmp_path / name], check=True)
    subprocess.run(["qemu-aarch64", tmp_path / name], check=True)
