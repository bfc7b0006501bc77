import json
import re
import runpy

import jsonschema
from support.cli import run_hipls
from support.paths import HIPLS, ROCM_PATH, ROOT

SCHEMA = json.loads((ROOT / "docs/hipls.schema.json").read_text())


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(ROOT / "tools/reference_pages.py")["pages"](HIPLS).items():
        assert path.read_text() == text, "run tools/reference_pages.py build/hipls"


def test_every_released_name_is_documented():
    pages = [*ROOT.glob("docs/**/*.md"), ROOT / "editors/nvim/doc/hipls.txt"]
    words = set(re.findall(r"-*\w+(?:[-./]\w+)*", " ".join(page.read_text() for page in pages)))
    words |= {f"hipls.{key}" for key in SCHEMA["properties"]}  # the editors' page gives this pattern
    names = set()
    for listing in ROOT.glob("tests/compatibility/*/interface.txt"):
        for kind, first, *rest in map(str.split, listing.read_text().splitlines()):
            if kind == "flag":
                names.update([first, *rest])
            elif kind == "json" and not first.startswith("sarif"):
                names.add(re.findall(r"\w+", first)[-1])
            elif kind == "csv":
                names.add([first, *rest][-1])
            elif kind in ("rule", "setting", "lsp", "vscode", "emacs"):
                names.add(first)
    assert len(names) > 200
    assert sorted(names - words - {"$schema"}) == []


def test_the_schema_has_the_keys_that_hipls_reads(tmp_path):
    keys = re.search(
        r"#define KEYS(.*?)\n\n", (ROOT / "server/project/settings_loader.c").read_text(), re.DOTALL
    )
    assert set(re.findall(r"\w+", keys[1])) == set(SCHEMA["properties"]) - {"$schema"}

    examples = {"rocmVersion": "6.4", "rocmPath": str(ROCM_PATH), "style": "rewrite", "cudaPath": "."}
    settings = {
        key: entry.get("default", examples.get(key, [] if "items" in entry else "."))
        for key, entry in SCHEMA["properties"].items()
    }
    jsonschema.validate(settings, SCHEMA)
    (tmp_path / ".hipls.json").write_text(json.dumps(settings))
    (tmp_path / "empty.cu").touch()
    assert run_hipls("check", tmp_path).stderr == b""
