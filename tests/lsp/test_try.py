import subprocess
import sys

from support.paths import HIPLS, ROOT
from support.text import assert_has_in_order


def test_the_tour_shows_diagnostics_a_hover_the_port_and_what_is_left():
    example = ROOT / "examples/tour/dot.cu"
    before = example.read_bytes()
    shown = subprocess.check_output([sys.executable, ROOT / "scripts/lib/tour.py", HIPLS, example], text=True)
    assert_has_in_order(
        shown,
        ["[inline-ptx]", "[wave-size]", "== Hover", "cublasSdot is hipblasSdot", "== Port this file"]
        + ["+#include <hip/hip_runtime.h>", "+... HIPLS_SUPPORT_", "== Left for you", "[compute-capability]"],
    )
    assert "[cuda-api]" not in shown.split("== Left for you")[1]
    assert example.read_bytes() == before
