"""A short seeded run of each fuzz target: its seeds, random bytes, and splices of both."""

import random
import subprocess
from pathlib import Path

import pytest
from fuzz.fuzz_seeds import seeds_of
from support.paths import BUILD

HERE = Path(__file__).parent


def mutant(chance, seeds):
    parts = []
    for _ in range(chance.randint(1, 6)):
        seed = chance.choice(seeds) if seeds and chance.random() < 0.8 else chance.randbytes(200)
        start = chance.choice([0, chance.randint(0, len(seed))])
        parts.append(seed[start : chance.choice([len(seed), chance.randint(start, len(seed))])])
    return b"".join(parts)


@pytest.mark.parametrize("name", sorted(path.stem.removesuffix("_fuzz") for path in HERE.glob("*_fuzz.c")))
def test_target(name, tmp_path):
    seeds = seeds_of(name)
    chance = random.Random(name)
    for number, data in enumerate(seeds + [mutant(chance, seeds) for _ in range(150)]):
        (tmp_path / str(number)).write_bytes(data)
    command = [BUILD / f"tests/fuzz/{name}_fuzz", *sorted(tmp_path.iterdir())]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=600)
    assert done.returncode == 0, done.stderr[-5000:]
