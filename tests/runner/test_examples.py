"""The ports of examples/ run. Each calls hipBLAS or hipRAND on the host, for which a loop stands in."""

from pathlib import Path

import pytest
from runner.run_hip import each_width, output_of
from support.cli import WITH_ROCM, run_hipls
from support.paths import ROOT

EXAMPLES = sorted({path.relative_to(ROOT).parts[1] for path in ROOT.glob("examples/**/*.cu")})
PRINTED = {
    "cmake": "total heat 1000.0\n",
    "make": "pi is about 3.14\n",
    "tour": "14336, and cuBLAS says 14336\n",
}


@pytest.mark.slow
@each_width
@pytest.mark.parametrize("name", EXAMPLES)
def test_the_port_prints_what_the_original_does(name, lanes, tmp_path):
    run_hipls("port", *WITH_ROCM, "--out", tmp_path, "--all-files", ROOT / "examples" / name)
    sources = [
        *tmp_path.rglob("*.cu"),
        *tmp_path.rglob("*.cpp"),
        Path(__file__).parent / "programs/stand_ins.cpp",
    ]
    flags = ["-fgpu-rdc"] if name == "cmake" else []
    assert output_of(lanes, *flags, *sources) == PRINTED[name]
