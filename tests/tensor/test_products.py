"""Ported tensor-core code gives the results that an NVIDIA H100 gave, which recorded.txt holds."""

from pathlib import Path

import pytest
from runner.run_hip import output_of
from support.cli import WITH_ROCM, port
from tensor.probes import PROBES, program

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
# A few units in the last place of the largest sums, which are about 16.
TOLERANCES = {"f16": 2**-5, "f32": 2**-16, "f64": 2**-46}


def by_name(text):
    return {name: results.split() for name, _, results in (line.partition(":") for line in text.splitlines())}


RECORDED = by_name((HERE / "recorded.txt").read_text())


def test_each_probe_has_a_recorded_result():
    assert list(RECORDED) == [probe.name for probe in PROBES]


@pytest.mark.parametrize("gpu", ["gfx90a", "gfx1100", "gfx1200"])
def test_each_shape_and_type_gives_nvidias_result(gpu, tmp_path):
    # gfx1200 differs from gfx1100 only in its matrix instructions.
    probes = [probe for probe in PROBES if gpu != "gfx1200" or probe.formats[0] in ("f16", "bf16")]
    source = tmp_path / "probes.cu"
    source.write_text(program(probes).replace('#include "harness.h"', (HERE / "harness.h").read_text()))
    source.write_text(port(source, *WITH_ROCM, "--no-verify"))
    results = by_name(output_of(32, "--arch", gpu, "-O1", "-w", "--precompile", source))
    assert {name: exact for name, (exact, *_) in results.items()} == {
        probe.name: RECORDED[probe.name][0] for probe in probes
    }
    for probe in probes:
        got, wanted = ([float(x) for x in each[probe.name][1:]] for each in (results, RECORDED))
        assert got == pytest.approx(wanted, abs=TOLERANCES.get(probe.formats[3])), probe.name
