"""Lists the words of a tree that two ports treat differently.

    python3 tools/compare_ports.py ORIGINAL FIRST_PORT SECOND_PORT

Each line has a count, where the word stands, the word, what each port made of it, and an example.
"""

import difflib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SUFFIXES = {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".inl"}
WORD = re.compile(r"(?<=include [<\"])[^>\"\n]+|\w+|\S")
PLACES = re.compile(
    r"(?P<include>#\s*include[^\n]*?[>\"](?=\s|$))|(?P<comment>//[^\n]*|/\*.*?\*/)|(?P<string>\"(?:\\.|[^\"\\\n])*\")",
    re.DOTALL,
)


def changed_words(original: str, ported: str) -> Iterator[tuple[int, str]]:
    """The offset of each word that changed, and what stands for it."""
    before, after = original.splitlines(keepends=True), ported.splitlines(keepends=True)
    starts = [0]
    for line in before:
        starts.append(starts[-1] + len(line))
    for tag, first, end, new_first, new_end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if tag in ("equal", "insert"):
            continue
        old = list(WORD.finditer(original, starts[first], starts[end]))
        new = WORD.findall("".join(line for line in after[new_first:new_end] if "hipls-review" not in line))
        matcher = difflib.SequenceMatcher(None, [word[0] for word in old], new, autojunk=False)
        for kind, i, i_end, j, j_end in matcher.get_opcodes():
            for k in range(i, i_end if kind != "equal" else i):
                candidates = [new[j + k - i]] if i_end - i == j_end - j else new[j:j_end]
                if "." in old[k][0]:  # added and dropped includes shift their neighbours
                    candidates = [word for word in new if "." in word[1:]]
                nearest = difflib.get_close_matches(old[k][0], candidates, 1, 0)
                yield old[k].start(), nearest[0] if nearest else "(gone)"


def place_of(text: str, offset: int) -> str:
    for match in PLACES.finditer(text):
        if match.end() > offset:
            return str(match.lastgroup) if match.start() <= offset else "code"
    return "code"


def main(original: Path, *ports: Path) -> None:
    differences: dict[tuple[str, ...], list[str]] = defaultdict(list)
    agreed = 0
    for path in sorted(original.rglob("*")):
        name = path.relative_to(original)
        if path.suffix not in SUFFIXES or not all((port / name).is_file() for port in ports):
            continue
        text = path.read_text("latin-1")
        changes = [dict(changed_words(text, (port / name).read_text("latin-1"))) for port in ports]
        for offset in sorted(set().union(*changes)):
            (word,) = WORD.findall(text, offset, offset + 200)[:1]
            results = [change.get(offset, word) for change in changes]
            if results[0] == results[1]:
                agreed += 1
            elif len(word) > 1 and word != "include":
                line = text.count("\n", 0, offset) + 1
                differences[place_of(text, offset), word, *results].append(f"{name}:{line}")
    for key, places in sorted(differences.items()):
        print(len(places), *key, places[0], sep="\t")
    print(f"{agreed} words ported alike, {sum(map(len, differences.values()))} differently")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
