"""Holds ports of CUDA programs against what the originals print on an NVIDIA GPU.

    compare.py record FOLDER    builds each NAME.cu with nvcc, runs it, and writes NAME.nvidia
    compare.py check FOLDER     ports each, runs it on the CPU at 32 and 64 lanes, and compares

`record` needs the GPU and nothing of hipls. A program prints numbers, and may use include/buffer.h.
"""

import math
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))


def agree(text, expected):
    """Whole numbers are equal; others are close, as the GPU fuses and approximates."""
    numbers, wanted = text.split(), expected.split()
    return len(numbers) == len(wanted) > 0 and all(
        a == b or ("." in a + b and math.isclose(float(a), float(b), rel_tol=1e-4, abs_tol=1e-6))
        for a, b in zip(numbers, wanted, strict=True)
    )


def record(programs, scratch):
    for path in programs:
        flags = ["-std=c++17", "-arch=native", "-I", HERE / "include", "-o", scratch / "program"]
        subprocess.run(["nvcc", *flags, path], check=True)
        path.with_suffix(".nvidia").write_bytes(subprocess.check_output([scratch / "program"]))
    return True


def check(programs, _scratch):
    from waves.ports import port_safely, run_port, run_renamed

    holding = 0
    for path in programs:
        expected = path.with_suffix(".nvidia").read_text()
        ported = port_safely(path)
        results = [agree(run_port(ported, lanes), expected) for lanes in (32, 64)]
        renamed = agree(run_renamed(path), expected)
        words = ["agrees" if result else "DIFFERS" for result in [*results, renamed]]
        print("{}: at 32 {}, at 64 {}; merely renamed, at 64 {}".format(path.stem, *words))
        holding += all(results)
    print(f"{holding} of {len(programs)} ports agree with the GPU at both widths")
    return holding == len(programs)


def main():
    action = {"record": record, "check": check}.get(sys.argv[1]) if len(sys.argv) == 3 else None
    if not action:
        sys.exit(__doc__)
    programs = sorted(Path(sys.argv[2]).glob("*.cu"))
    if not programs:
        sys.exit(f"{sys.argv[2]} holds no .cu file")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if action(programs, Path(scratch)) else 1)


if __name__ == "__main__":
    main()
