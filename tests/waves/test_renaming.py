"""No finding about warps depends on what a variable, a parameter or a constant is called."""

import re
from pathlib import Path

from rules.test_cases import read_cases
from support.cli import WITH_ROCM, check, write_tree

RULES = Path(__file__).parents[1] / "rules/warps"
CODES = {path.stem for path in RULES.glob("*.cases")}
NAMES = re.compile(
    r"\b(lane|lanes|found_lane|warp|warp_index|thread|row|column|tile|step|voters|mask|mutex|lock|flag|flags|done"
    r"|place|storage|sums|LANE|TILE|WARP_SIZE|kWarpSize|FULL_MASK)\b(?!\.cuh)"
)


def findings(folder, files):
    found = check(*WITH_ROCM, ".", cwd=write_tree(folder, files))
    return sorted(
        (f["file"], f["line"], f["code"], f["severity"], f["fix"]) for f in found if f["code"] in CODES
    )


def test_the_rules_cases_with_meaningless_names(tmp_path):
    cases = [case for path in sorted(RULES.glob("*.cases")) for case in read_cases(path)]
    files = {f"{i}/{name}": text for i, case in enumerate(cases) for name, text in case.files.items()}
    numbers = {}
    renamed = {
        path: NAMES.sub(lambda name: f"v{numbers.setdefault(name[0], len(numbers))}", text)
        for path, text in files.items()
    }
    before = findings(tmp_path / "before", files)
    assert len(numbers) > 20 and len(before) > 200
    assert findings(tmp_path / "after", renamed) == before
