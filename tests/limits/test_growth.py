"""Ten times the input takes at most twelve times the work. Instructions are counted, so load has no say."""

import re
import subprocess

import pytest
from support.growth import SHAPES, write_shape
from support.paths import HIPLS

# Valgrind cannot run a sanitized build.
pytestmark = pytest.mark.slow


def instructions(folder):
    counts = folder / ".counts"
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}"]
    port = [HIPLS, "port", "--jobs", "1", "--diff", "--fixes", "all", folder]
    subprocess.run([*counter, *port], capture_output=True, check=True)
    return int(re.search(r"^summary: (\d+)", counts.read_text(), re.MULTILINE)[1])


@pytest.mark.parametrize("name", SHAPES)
def test_work_grows_with_the_input(name, tmp_path):
    small, large = (instructions(write_shape(name, count, tmp_path / str(count))) for count in (150, 1500))
    assert 1 < large / small <= 12
