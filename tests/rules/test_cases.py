"""Runs the cases in the files CODE.cases below tests/, one file for each rule.

    ## what the case shows
    flags: --arch gfx1100     optional; by default the target is the ROCm that the tests compile with
    fixes: safe               optional; the default is all
    compile: no               optional; or the GPUs to generate code for (default gfx90a gfx1100)
    --- test.cu
    Code in which «marks» give every range that the rule reports: a case with none expects none.
    --- other.h
    Any further files. The tree is ported as a whole if there are any.
    --- says
    For each finding in order, its severity and a part of its message: "error: has no twin".
    --- ported
    Lines, or parts of lines, that the port of the first file has in this order.
    --- lacks
    Text that it must not have.
    --- unchanged

A second port must change nothing. A case with `ported` must compile.
"""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from support.cli import WITH_ROCM, check, port, run_hipls, write_tree
from support.hip import assert_compiles
from support.text import assert_has_in_order

EXPECTATIONS = ("says", "ported", "lacks", "unchanged")


@dataclass
class Case:
    code: str
    title: str
    settings: dict
    marked_files: dict = field(default_factory=dict)
    expected: dict = field(default_factory=dict)

    @property
    def files(self):
        return {name: re.sub("[«»]", "", text) for name, text in self.marked_files.items()}

    @property
    def flags(self):
        return [*WITH_ROCM, *shlex.split(self.settings.get("flags", ""))]

    def marks(self):
        for name, text in sorted(self.marked_files.items()):
            starts, ranges, line, column = [], [], 1, 1
            for character in text:
                if character == "«":
                    starts.append((line, column))
                elif character == "»":
                    ranges.append((name, *starts.pop(), line, column))
                elif character == "\n":
                    line, column = line + 1, 1
                else:
                    column += len(character.encode())
            yield from sorted(ranges)

    def port_in(self, folder):
        """Ports the files in place, and returns the first one's path."""
        first = folder / next(iter(self.files))
        flags = [*self.flags, "--fixes", self.settings.get("fixes", "all")]
        if len(self.files) == 1:
            first.write_text(port(first, *flags))
        else:
            run_hipls("port", "--write", "--no-backup", "--no-verify", *flags, folder)
        return first


def read_cases(path):
    for text in re.split(r"^## ", path.read_text(), flags=re.MULTILINE)[1:]:
        head, *sections = re.split(r"^--- ", text, flags=re.MULTILINE)
        title, *settings = head.strip().splitlines()
        case = Case(path.stem, title, dict(line.split(": ", 1) for line in settings))
        assert set(case.settings) <= {"flags", "fixes", "compile"}, f"{path}: {title}"
        for section in sections:
            name, body = section.split("\n", 1)
            if name in EXPECTATIONS:
                case.expected[name] = [line for line in body.splitlines() if line.strip()]
            else:
                case.marked_files[name] = body.rstrip("\n") + "\n"
        yield case


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: f"{case.code}: {case.title}")


CASES = [case for path in sorted(Path(__file__).parents[1].rglob("*.cases")) for case in read_cases(path)]


@each(CASES)
def test_case(case, tmp_path):
    write_tree(tmp_path, case.files)
    found = [each for each in check(*case.flags, ".", cwd=tmp_path) if each["code"] == case.code]
    places = [
        (each["file"].removeprefix("./"), each["line"], each["column"], each["endLine"], each["endColumn"])
        for each in found
    ]
    assert sorted(places) == list(case.marks()), found
    if "says" in case.expected:
        for finding, line in zip(found, case.expected["says"], strict=True):
            severity, _, words = line.partition(": ")
            assert finding["severity"] == severity and words in finding["message"], finding

    once = case.port_in(tmp_path).read_text()
    assert_has_in_order(once, case.expected.get("ported", []))
    assert not [line for line in case.expected.get("lacks", []) if line in once], once
    if "unchanged" in case.expected:
        assert once == next(iter(case.files.values()))
    tree = {name: (tmp_path / name).read_text() for name in case.files}
    case.port_in(tmp_path)
    assert {name: (tmp_path / name).read_text() for name in case.files} == tree


@pytest.mark.slow
@each([case for case in CASES if "ported" in case.expected and case.settings.get("compile") != "no"])
def test_port_compiles(case, tmp_path):
    path = case.port_in(write_tree(tmp_path, case.files))
    defines = [flag for flag in map(str, case.flags) if flag.startswith("-D")]
    assert_compiles(path, *defines, gpus=case.settings.get("compile", "gfx90a gfx1100").split())
