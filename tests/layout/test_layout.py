"""The C sources have no circle of includes, no crowded folder, and no two types of one name."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

import pytest
from support.paths import ROOT

FOLDERS = ["server", "mappings", "protocol", "recorder"]
MOST_MODULES = 25
INCLUDE = re.compile(r'^#\s*include "([^"]+)"', re.M)
COMMENT = re.compile(r"/\*.*?\*/", re.S)
# `typedef struct X X;` only announces a type, and is left out.
TYPE_NAMES = [
    re.compile(r"^typedef [^;{]*\{[^\n]*\} (\w+);", re.M),
    re.compile(r"^\} (\w+);", re.M),
    re.compile(r"^(?:struct|union|enum) (\w+) \{", re.M),
    re.compile(r"^typedef (?!struct \w+ \w+;)[^;{]*?(\w+)(?:\[\w+\])?;", re.M),
    re.compile(r"^typedef [^;{(]*?\(?\*?(\w+)\)?\([^;]*\);", re.M),
]


def includes(sources):
    """Each pair of a file and one that it includes. Generated headers are not among the sources."""
    for path, text in sources.items():
        for name in INCLUDE.findall(text):
            candidates = (path.parent / name, "server" / PurePosixPath(name), PurePosixPath(name))
            if target := next((candidate for candidate in candidates if candidate in sources), None):
                yield path, target


def circles(sources, node_of):
    """Each largest set of nodes that all reach each other."""
    edges = defaultdict(set)
    for path, target in includes(sources):
        edges[node_of(path)].add(node_of(target))
    reach = {}
    for start in list(edges):
        reach[start], waiting = {start}, [start]
        while waiting:
            new = edges[waiting.pop()] - reach[start]
            reach[start] |= new
            waiting += new
    groups = {tuple(sorted(other for other in reach[node] if node in reach.get(other, ()))) for node in reach}
    return sorted(group for group in groups if len(group) > 1)


def module_circles(sources):
    """x.c and x.h are one module."""
    return circles(sources, lambda path: str(path.with_suffix("")))


def folder_circles(sources):
    return circles(sources, lambda path: str(path.parent))


def crowded_folders(sources):
    modules = defaultdict(set)
    for path in sources:
        modules[str(path.parent)].add(path.stem)
    return [(folder,) for folder, names in modules.items() if len(names) > MOST_MODULES]


def repeated_types(sources):
    headers = defaultdict(set)
    for path, text in sources.items():
        for pattern in TYPE_NAMES if path.suffix == ".h" else []:
            for name in pattern.findall(COMMENT.sub("", text)):
                headers[name].add(str(path))
    return sorted((name, *sorted(paths)) for name, paths in headers.items() if len(paths) > 1)


CHECKS = [module_circles, folder_circles, crowded_folders, repeated_types]


@pytest.mark.parametrize("check", CHECKS)
def test_the_sources(check):
    paths = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.[ch]")]
    sources = {PurePosixPath(path.relative_to(ROOT)): path.read_text() for path in paths}
    assert len(list(includes(sources))) > len(sources) > 0
    assert check(sources) == []


SOUND = {
    "server/a/one.h": "typedef struct Later Later;\ntypedef struct {\n  int x;\n} One;\n",
    "server/a/one.c": '#include "a/one.h"\n',
    "server/a/two.h": "",
    "server/b/three.h": '#include "a/one.h"\ntypedef struct Later Later;\n',
    "server/b/four.h": "",
    **{f"server/c/m{n}.{ending}": "" for n in range(MOST_MODULES) for ending in "ch"},
}
TWICE = [("One", "server/a/one.h", "server/a/two.h")]


@pytest.mark.parametrize(
    ("planted", "check", "faults"),
    [
        (
            {"server/a/one.c": '#include "a/two.h"\n', "server/a/two.h": '#include "one.h"\n'},
            module_circles,
            [("server/a/one", "server/a/two")],
        ),
        ({"server/a/two.h": '#include "b/four.h"\n'}, folder_circles, [("server/a", "server/b")]),
        ({"server/c/more.c": ""}, crowded_folders, [("server/c",)]),
        ({"server/a/two.h": "typedef enum { A, B } One;\n"}, repeated_types, TWICE),
        ({"server/a/two.h": "typedef VEC(int) One;\n"}, repeated_types, TWICE),
        ({"server/a/two.h": "typedef void (*One)(int x);\n"}, repeated_types, TWICE),
        ({"server/a/two.h": "typedef void One(int x);\n"}, repeated_types, TWICE),
        ({"server/a/two.h": "struct One {\n  int x;\n};\n"}, repeated_types, TWICE),
    ],
)
def test_a_planted_fault_is_found(planted, check, faults):
    sound = {PurePosixPath(name): text for name, text in SOUND.items()}
    assert check(sound) == []
    assert check(sound | {PurePosixPath(name): text for name, text in planted.items()}) == faults
