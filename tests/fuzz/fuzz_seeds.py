"""Seeds and dictionaries for the fuzz targets, made from the project's own fixtures and sources.

fuzz_seeds.py NAME FOLDER    writes FOLDER/seeds/* and FOLDER/dictionary
"""

import itertools
import re
import sys
import tarfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
EXPECTATIONS = (b"says", b"ported", b"lacks", b"unchanged")
SETTINGS_BYTES = (b"", b"\xc8", b"\xd8", b"\xcd", b"\xe6")  # see rules_fuzz.c

# The code whose string literals a target's inputs should be made of.
VOCABULARY = {
    "build_output": [f"server/builder/{name}.c" for name in ("log_*", "make_trace", "device_code")],
    "buildfiles": ["server/buildfiles/**/*.c"],
    "compile_commands": ["server/project/toolchain/compile_*.c"],
    "device_code": ["recorder/amd/code_object.c", "recorder/core/signature.c"],
    "ptx": ["server/rules/ptx/**/*.c"],
    "rules": [f"server/{layer}/**/*.c" for layer in ("syntax", "model", "edits", "rules", "engine")],
    "settings": ["server/project/settings_loader.c", "mappings/sheet.c"],
    "strings": ["server/strings/*.c", "server/buildfiles/python/kernels.c"],
    "worker": ["server/compiler/**/*.c"],
}


def fixtures(pattern):
    """The files of each case in the files PATTERN.cases."""
    for path in sorted(ROOT.glob(f"tests/**/{pattern}.cases")):
        text = re.sub("[«»]", "", path.read_text()).encode()
        for case in re.split(rb"(?m)^## ", text)[1:]:
            sections = [section.partition(b"\n") for section in re.split(rb"(?m)^--- ", case)[1:]]
            yield {name: body for name, _, body in sections if name not in EXPECTATIONS}


def is_build_file(name):
    return re.search(rb"CMakeLists|Makefile|\.(cmake|mk|py)$", name)


def sources():
    for files in fixtures("*"):
        if texts := [text for name, text in files.items() if not is_build_file(name)]:
            yield b"\f".join(texts[:2])
    yield from (path.read_bytes() for path in sorted(ROOT.glob("tests/cases/*.cu")))


def made_seeds(name):
    if name == "rules":
        return [text + settings for text in sources() for settings in SETTINGS_BYTES]
    if name == "buildfiles":
        cases = [text for files in fixtures("build-*") for path, text in files.items() if is_build_file(path)]
        return cases + [
            path.read_bytes() for path in sorted(ROOT.glob("tests/buildfiles/projects/*/*[Mm]ake*"))
        ]
    if name == "ptx":
        texts = [text for files in fixtures("inline-ptx") for text in files.values()]
        return texts + re.findall(rb'asm[ a-z]*\("([^"]+)"', b"".join(texts))
    if name == "strings":
        return [path.read_bytes() for path in sorted(ROOT.glob("tests/strings/programs/*.txt"))]
    if name == "record":
        with tarfile.open(ROOT / "tests/record/nvidia.tar.xz") as archive:
            records = [archive.extractfile(each).read() for each in archive if 0 < each.size < 4000]
        return [record * 2 for record in records] + [a + b for a, b in itertools.pairwise(records)]
    return []


def seeds_of(name):
    """What earlier runs found, then what the fixtures give."""
    return [path.read_bytes() for path in sorted(HERE.glob(f"seeds/{name}/*"))] + made_seeds(name)


def words(name):
    paths = [path for pattern in VOCABULARY.get(name, []) for path in ROOT.glob(pattern)]
    found = set()
    for path in paths:
        code = re.sub(r"(?m)^#include.*", "", path.read_text())
        for literal in re.findall(r'"((?:[^"\\\n]|\\.)*)"', code):
            if not re.search(r"\b(the|a|is|of|to)\b", literal):  # prose
                found.update(re.findall(r"[-\w.:/$]{2,60}", literal, re.ASCII))
    return sorted(found)


def main(name, folder):
    (folder / "seeds").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds_of(name)):
        (folder / "seeds" / str(number)).write_bytes(seed)
    entries = [*words(name), "\\x0a", "\\x0d\\x0a", "\\\\\\x0a", "\\xef\\xbb\\xbf"]
    (folder / "dictionary").write_text("".join(f'"{entry}"\n' for entry in entries))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
