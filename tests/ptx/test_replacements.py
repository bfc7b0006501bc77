"""Holds what hipls writes for each probe to an NVIDIA GPU's recorded results, and compiles it for AMD."""

import json
import re

import pytest
from check_on_gpu import HARNESS, HERE, RECORDED_SAMPLES, results_of, summaries_agree, summary, write_ported
from probes import PROBES, source_text
from runner.run_hip import build, each_width
from support.cli import port
from support.hip import hip_errors
from support.paths import HIPLS


def test_every_probe_is_replaced(tmp_path):
    for name, probes in PROBES.items():
        ported = write_ported(HIPLS, tmp_path, name, probes).read_text()
        for number in range(len(probes)):
            body = ported.split(f" probe_{number}(")[1].split("\n}\n")[0]
            assert "__HIP_PLATFORM_AMD__" in body or "hipls_" in body, body


def test_no_inexact_port_of_an_exact_instruction_is_a_safe_fix(tmp_path):
    inexact = [probe for probes in PROBES.values() for probe in probes if probe.tolerance]
    path = tmp_path / "inexact.cu"
    path.write_text(source_text([p for p in inexact if not re.search(r"\.(approx|full)", source_text([p]))]))
    assert "fma.rn.bf16" in path.read_text()
    assert port(path, "--only", "inline-ptx") == path.read_text()


@pytest.mark.slow
@each_width
@pytest.mark.parametrize("name", PROBES)
def test_results_are_the_gpus(name, lanes, tmp_path):
    recorded = json.loads((HERE / "recorded.json").read_text())["summaries"]
    program = tmp_path / name
    build(lanes, program, "-iquote", HARNESS, write_ported(HIPLS, tmp_path, name, PROBES[name]))
    wrong = [
        probe.name
        for probe, results in zip(PROBES[name], results_of(program, RECORDED_SAMPLES), strict=True)
        if not summaries_agree(probe, recorded[probe.name], summary(probe, results))
    ]
    assert wrong == []


@pytest.mark.slow
@pytest.mark.parametrize(("gpu", "turn"), [("gfx90a", 0), ("gfx1100", 1)])
def test_code_is_generated(gpu, turn, tmp_path):
    # The GPUs take turns at the long families of plain integer code.
    halved = ("integers", "conversions", "video")
    chosen = [probes[turn::2] if name in halved else probes for name, probes in PROBES.items()]
    ported = write_ported(HIPLS, tmp_path, "all", [probe for probes in chosen for probe in probes])
    assert hip_errors(ported, "-iquote", HARNESS, gpu=gpu) == ""


@pytest.mark.slow
@pytest.mark.parametrize("gpu", ["gfx900", "gfx942", "gfx1200"])
def test_dot_products_suit_each_gpu(gpu, tmp_path):
    chosen = [probe for probe in PROBES["integers"] if probe.code.startswith("dp4a")]
    ported = write_ported(HIPLS, tmp_path, "dot", chosen)
    assert chosen and hip_errors(ported, "-iquote", HARNESS, gpu=gpu) == ""
