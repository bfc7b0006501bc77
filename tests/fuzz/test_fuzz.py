"""A short seeded run of each fuzz target: its seeds, random bytes, and splices of both."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from fuzz.fuzz_seeds import seeds_of, sources, words
from support.paths import BUILD

HERE = Path(__file__).parent


def mutant(chance, seeds):
    parts = []
    for _ in range(chance.randint(1, 6)):
        seed = chance.choice(seeds) if seeds and chance.random() < 0.8 else chance.randbytes(200)
        start = chance.choice([0, chance.randint(0, len(seed))])
        parts.append(seed[start : chance.choice([len(seed), chance.randint(start, len(seed))])])
    return b"".join(parts)


def half_typed(text):
    """Spliced code is seldom C++. With a stray character, rules_fuzz.c asks nothing of its second port."""
    code, separator, header = text.partition(b"\f")
    return code + b"`" + separator + header


def run_target(name, inputs, folder):
    for number, data in enumerate(inputs):
        (folder / str(number)).write_bytes(data)
    command = [BUILD / f"tests/fuzz/{name}_fuzz", *map(str, range(len(inputs)))]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=900)
    assert done.returncode == 0, f"in {folder}:\n{done.stderr[-5000:]}"


@pytest.mark.parametrize("name", sorted(path.stem.removesuffix("_fuzz") for path in HERE.glob("*_fuzz.c")))
def test_target(name, tmp_path):
    seeds = seeds_of(name)
    chance = random.Random(name)
    mutants = [mutant(chance, seeds) for _ in range(150)]
    run_target(name, seeds + (list(map(half_typed, mutants)) if name == "rules" else mutants), tmp_path)


def test_each_word_that_a_rule_knows_may_begin_or_end_a_file(tmp_path):
    known = [word for word in words("rules") if word.isidentifier()]
    assert {"__CUDA_ARCH__", "cudaDevAttrComputeCapabilityMajor", "case"} <= set(known)
    shapes = ["{0}`\n#define M {0}", ", {0}(`\n#define M {0}("]
    run_target("rules", [shape.format(word).encode() for word in known for shape in shapes], tmp_path)


@pytest.mark.slow
def test_a_file_may_begin_and_end_at_any_token_of_a_fixture(tmp_path):
    codes = [source.partition(b"\f")[0] for source in sources()]
    cuts = [(code, token.start()) for code in codes for token in re.finditer(rb"\w+|\S", code)]
    turned = {code[at : at + 30]: code[at:][:300] + b"`\n" + code[:at][-200:] for code, at in cuts}
    assert len(turned) > 1000
    run_target("rules", list(turned.values()), tmp_path)
