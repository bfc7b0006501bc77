"""The host versions of CUDA's special functions give the right numbers."""

import math
import subprocess
from statistics import NormalDist

import pytest
from support.cli import WITH_ROCM, port
from support.hip import base_command

quantile = NormalDist().inv_cdf
EXPECTED = {
    "sinpi(1e15 + 0.25)": math.sqrt(0.5),
    "sinpi(-7.0 / 6)": 0.5,
    "sinpi(3.0)": 0,
    "cospi(-2.5)": 0,
    "cospi(2.0 / 3)": -0.5,
    "cospif(5.0f)": -1,
    "rcbrt(-8.0)": -0.5,
    "erfinv(1e-300)": 1e-300 * math.sqrt(math.pi) / 2,
    "erfinv(erf(0.47))": 0.47,
    "erfinv(erf(-0.48))": -0.48,
    "erfinv(-1.0)": -math.inf,
    "erfinv(1.5)": math.nan,
    "erfcinv(erfc(26.0))": 26,
    "erfcinv(erfc(-1.0))": -1,
    "erfcx(3.0)": math.exp(9) * math.erfc(3),
    "erfcx(1e9)": 1 / (1e9 * math.sqrt(math.pi)),
    "normcdfinv(1e-200)": quantile(1e-200),
    "normcdfinv(0.975)": quantile(0.975),
}


@pytest.mark.slow
def test_values(tmp_path):
    source = tmp_path / "values.cu"
    lines = "".join(f'printf("%.17g\\n", (double){call});\n' for call in EXPECTED)
    source.write_text(f"#include <math.h>\n#include <stdio.h>\nint main() {{\n{lines}}}\n")
    source.write_text(port(source, *WITH_ROCM))
    command = base_command("gfx90a", "host")
    wrapper = ["-include", "__clang_hip_runtime_wrapper.h"]
    subprocess.run([*command, *wrapper, "-c", source, "-o", tmp_path / "values.o"], check=True)
    subprocess.run([command[0], tmp_path / "values.o", "-lm", "-o", tmp_path / "values"], check=True)
    values = map(float, subprocess.check_output([tmp_path / "values"], text=True).split())
    assert dict(zip(EXPECTED, values, strict=True)) == pytest.approx(EXPECTED, rel=1e-14, abs=0, nan_ok=True)
