"""The example on the page of each of the compiler's rules is true."""

import re

from support.cli import run_hipls, write_tree
from support.compiler import COMPILER_CODES, Verified
from support.paths import CUDA_PATH

EXAMPLE = re.compile(r"^(Before|Reported|After):\n\n```c\+\+\n(.*?)^```$", re.M | re.S)


def test_examples(tmp_path):
    files, expected = {}, set()
    for code in COMPILER_CODES:
        for label, text in EXAMPLE.findall(run_hipls("explain", code).stdout.decode()):
            files[f"{code}-{label}.hip"] = text
            if label != "After":
                expected.add((f"{code}-{label}.hip", code))
    # Rules that need no compiler find some of these too, and the compiler then adds nothing.
    flags = ("--skip", "strict-clang,wave-size", "--cuda-path", CUDA_PATH)
    run = Verified(write_tree(tmp_path, files), *flags, ".")
    assert expected and {(name, code) for name, _, code in run.places} == expected
