"""The runner tells ports that fail at 64 lanes from right ones. hipls 0.1.0 made the wrong ones."""

from pathlib import Path

import pytest
from runner.run_hip import HANG, build, each_width, output_of, run_hip

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
ON_NVIDIA = {"lock-per-warp": "128", "warp-waits-for-warp": "128", "warp-roles-barrier": "7 206"}


def wrong_port(name):
    return HERE / "ported-by-0.1.0" / f"{name}.hip"


@pytest.mark.parametrize("name", ON_NVIDIA)
def test_the_ports_pass_at_32_lanes(name):
    assert output_of(32, wrong_port(name)).strip() == ON_NVIDIA[name]


@pytest.mark.parametrize(("name", "kernel"), [("lock-per-warp", "total"), ("warp-waits-for-warp", "chain")])
def test_warps_that_wait_for_each_other_hang_at_64_lanes(name, kernel):
    done = run_hip(64, wrong_port(name))
    assert done.returncode == HANG and f"the kernel {kernel}(" in done.stderr


def test_barriers_by_role_give_other_numbers_at_64_lanes():
    done = run_hip(64, wrong_port("warp-roles-barrier"))
    assert done.returncode == 1 and done.stdout in ("0 206\n", "7 0\n")


@each_width
def test_right_versions_pass(lanes, tmp_path):
    run = build(lanes, tmp_path / "right", HERE / "programs/right_versions.hip")
    results = {name: run(name.replace("-", "_")) for name in ON_NVIDIA}
    assert {name: done.stdout.strip() for name, done in results.items()} == ON_NVIDIA
    assert not any(done.returncode for done in results.values())
